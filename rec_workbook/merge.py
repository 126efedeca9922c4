"""Put a learner's work into the new version of one lesson.

Three versions of each cell are compared: the original, the learner's and the new one. The original
tells who changed it.
"""

import ast
import copy
from collections import defaultdict

from nbformat import NotebookNode

from rec_workbook import cells, homework
from rec_workbook.originals import STAMP, Original

_KEPT = "Your version, from before the update."


def merge(
    mine: NotebookNode, original: Original, release: NotebookNode
) -> tuple[NotebookNode, list[str]]:
    """Return the release's lesson with the learner's work in it, and what they should look at."""
    mine, merged = copy.deepcopy(mine), copy.deepcopy(release)
    original.restore_ids(mine)
    by_id = {cell.id: cell for cell in mine.cells}
    edited = [
        c for c in mine.cells if c.id in original.fingerprints and not original.is_unedited(c)
    ]
    # With other settings or demonstrations, the release's outputs would not be this notebook's.
    own_results = any(c.cell_type == "code" and c.id not in original.stubs for c in edited)
    added, notes = _added(mine, original, {cell.id for cell in release.cells})

    placed = added[None]
    for new in merged.cells:
        old = by_id.get(new.id)
        is_learners = own_results or bool(cells.tags(new) & cells.STUB_TAGS)
        if old is None or original.is_unedited(old) or _same(old, new):
            if is_learners:
                _take_outputs(new, old)
            placed.append(new)
        elif original.is_unedited(new):
            old.metadata = new.metadata | old.metadata
            placed.append(old)
        else:
            both, note = _reconcile(old, new, original)
            placed += both
            notes.append(note)
        placed += added[new.id]

    merged.cells = placed
    merged.metadata = mine.metadata | {STAMP: release.metadata[STAMP]}
    _carry_student(mine, merged)
    return merged, notes


def _added(
    mine: NotebookNode, original: Original, ids: set[str]
) -> tuple[dict[str | None, list[NotebookNode]], list[str]]:
    """Return the learner's cells that the release lacks, by the id of the cell that they follow."""
    added, notes, last = defaultdict(list), [], None
    for cell in mine.cells:
        if cell.id in ids:
            last = cell.id
        elif not original.is_unedited(cell):
            added[last].append(cell)
            if cell.id in original.fingerprints:
                notes.append(f"{cells.opening(cell)} has no place in the lesson now. It is kept.")
    return added, notes


def _reconcile(
    old: NotebookNode, new: NotebookNode, original: Original
) -> tuple[list[NotebookNode], str]:
    """Deal with a cell that the learner and the release have both changed."""
    name = cells.opening(old)
    if "exercise" in cells.tags(new) and old.id in original.stubs:
        was, now = map(cells.defined_names, (original.stubs[old.id], new.source))
        if len(was) == len(now):
            gone, fresh = [n for n in was if n not in now], [n for n in now if n not in was]
            for before, after in zip(gone, fresh, strict=True):
                old.source += f"\n{after} = {before}  # the name that the check now uses"
            return [old], f"{name} answers an exercise that has changed. Run its check again."
    if "settings" in cells.tags(new) and old.cell_type == "code":
        old.source = "\n".join([old.source, *_new_settings(old.source, new.source)])
        return [old], f"{name} keeps your settings. Any new ones are at its end."

    old.id = f"{old.id[:50]}-{cells.fingerprint(old)}"
    old.metadata.pop("tags", None)
    cells.clear(new)
    note = f"{name} was changed by you and by the update. Both versions are there."
    if old.cell_type == "code":
        # It runs first: what it imports is still there, and what the lesson defines then prevails.
        old.source = f"{old.source}\n# {_KEPT} The new one is below."
        return [old, new], note
    old.source = f"*{_KEPT}*\n\n{old.source}"
    return [new, old], note


def _new_settings(old: str, new: str) -> list[str]:
    """Return the statements of `new`, with their comments, that set something unknown to `old`."""
    lines, known = new.splitlines(), set(cells.defined_names(old))
    texts = ("\n".join(lines[s.lineno - 1 : s.end_lineno]) for s in ast.parse(new).body)
    return [text for text in texts if set(cells.defined_names(text)) - known]


def _same(old: NotebookNode, new: NotebookNode) -> bool:
    return cells.fingerprint(old) == cells.fingerprint(new)


def _take_outputs(new: NotebookNode, old: NotebookNode | None) -> None:
    cells.clear(new)
    if old is not None and old.cell_type == new.cell_type == "code" and _same(old, new):
        new.outputs, new.execution_count = old.outputs, old.execution_count


def _carry_student(mine: NotebookNode, merged: NotebookNode) -> None:
    """Keep the learner's id, also when the line that holds it has moved to another cell."""
    lines = (cells.STUDENT_LINE.search(c.source) for c in mine.cells if "problem" in cells.tags(c))
    if line := next((each[0] for each in lines if each), None):
        for cell in merged.cells:
            if "problem" in cells.tags(cell):
                cell.source = cell.source.replace('STUDENT = ""', line, 1)
    homework.show_problems(merged)
