"""What each lesson was before anyone typed in it.

A copied lesson carries its `Original` in its metadata. For lessons without one, such as a
checkout's and release 1.0's, originals.json has them. After editing a lesson, renew that file:

    python -m rec_workbook.originals
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from rec_workbook import cells, places
from rec_workbook.errors import exit_on_error
from rec_workbook.files import read_notebook, write_whole

RECORD = Path(__file__).with_name("originals.json")
STAMP = "rec_workbook"


@dataclass(frozen=True)
class Original:
    lesson: str  # such as notebooks/03_ndcg.ipynb
    fingerprints: dict[str, str] = field(default_factory=dict)  # of every cell, by id
    stubs: dict[str, str] = field(default_factory=dict)  # the text of those to type in, by id

    @classmethod
    def of(cls, lesson: str, clean: NotebookNode) -> "Original":
        return cls(
            lesson,
            {cell.id: cells.fingerprint(cell) for cell in clean.cells},
            {cell.id: cell.source for cell in clean.cells if cells.tags(cell) & cells.STUB_TAGS},
        )

    def stamp(self, notebook: NotebookNode) -> None:
        notebook.metadata[STAMP] = asdict(self)

    def found_in(self, notebook: NotebookNode) -> tuple[int, float]:
        """Return how many of this lesson's cells the notebook has unedited, and their share."""
        present = {cells.fingerprint(cell) for cell in notebook.cells}
        found = sum(mark in present for mark in self.fingerprints.values())
        return found, found / max(len(self.fingerprints), 1)

    def is_unedited(self, cell: NotebookNode) -> bool:
        return self.fingerprints.get(cell.id) == cells.fingerprint(cell)

    def restore_ids(self, notebook: NotebookNode) -> None:
        """Give back its id to each cell that lost it, by being pasted, retyped or converted."""
        lost = dict(self.fingerprints)
        strangers = [cell for cell in notebook.cells if lost.pop(cell.id, None) is None]
        for same in (self._same_text, self._same_part):
            for cell in strangers:
                if cell.id not in self.fingerprints:
                    cell.id = next((id for id in lost if same(id, cell)), cell.id)
                    lost.pop(cell.id, None)

    def _same_text(self, id: str, cell: NotebookNode) -> bool:
        return self.fingerprints[id] == cells.fingerprint(cell)

    def _same_part(self, id: str, cell: NotebookNode) -> bool:
        """Whether the cell makes that stub's call to the checker, or defines what it defines."""
        if id not in self.stubs or cell.cell_type != "code":
            return False
        if call := cells.call_in(self.stubs[id]):
            return call == cells.call_in(cell.source)
        wanted = set(cells.defined_names(self.stubs[id]))
        return bool(wanted) and wanted <= set(cells.defined_names(cell.source))


def editions() -> dict[str, dict[str, Original]]:
    """Return the original of each lesson, for "current" and for each earlier release."""
    return {
        edition: {entry["lesson"]: Original(**entry) for entry in entries}
        for edition, entries in json.loads(RECORD.read_bytes()).items()
    }


def original_of(notebook: NotebookNode, name: str) -> Original | None:
    """Return the lesson that a notebook was made from, whatever its file's `name` is now."""
    try:
        candidates = [Original(**notebook.metadata[STAMP])]
    except (KeyError, TypeError):
        candidates = [each for edition in editions().values() for each in edition.values()]
    best = max(candidates, key=lambda each: each.found_in(notebook), default=None)
    if best is None:
        return None
    # Under another name it may be the learner's own work, with some cells borrowed.
    return best if best.found_in(notebook)[1] >= (0.1 if best.lesson == name else 0.5) else None


def is_attempted(notebook: NotebookNode) -> bool:
    """Whether a student id, or the saved verdict on some answer, shows that someone has begun."""
    verdicts = str([cell.get("outputs") for cell in notebook.cells if "check" in cells.tags(cell)])
    has_id = any(cells.without_student(cell.source) != cell.source for cell in notebook.cells)
    return has_id or "✓" in verdicts or "✗" in verdicts


def renew(source: Path) -> None:
    """Record the lessons in `source` as the current ones."""
    current = {}
    for name in places.lessons_in(source):
        notebook = read_notebook(source / name)
        if is_attempted(notebook):
            raise ValueError(f"{name} has answers typed in it, which would be recorded as stubs.")
        current[name] = Original.of(name, notebook)
    lines = (
        f'"{edition}": [\n' + ",\n".join(json.dumps(asdict(each)) for each in lessons.values())
        for edition, lessons in (editions() | {"current": current}).items()
    )
    write_whole(RECORD, ("{" + "\n],\n".join(lines) + "\n]}\n").encode())


if __name__ == "__main__":
    with exit_on_error("originals"):
        renew(places.source_folder())
