"""Copies of the lessons and docs, with or without the solutions."""

import copy
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from rec_workbook import cells, homework, originals, places
from rec_workbook.files import notebook_bytes, read_notebook, write_whole
from rec_workbook.hyperlinks import without_dead_links
from rec_workbook.originals import Original


@dataclass
class Workbook:
    """The files of a copy, by relative path, and what the user should know about them."""

    notebooks: dict[str, NotebookNode] = field(default_factory=dict)
    docs: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def files(self) -> dict[str, bytes]:
        return {name: notebook_bytes(each) for name, each in self.notebooks.items()} | self.docs


def read_workbook(
    source: Path,
    numbers: Collection[int] | None = None,
    *,
    solutions: bool = True,
    answers: bool = True,
    beside: Collection[str] = (),
    renamed: Collection[str] = (),
) -> Workbook:
    """Read these lessons, and the docs. `answers` are what someone has typed into the lessons.

    A link becomes plain text unless it leads to one of these files, or to one `beside` them.
    So does a link to a lesson that the learner has `renamed`.
    """
    workbook = Workbook()
    chosen = places.chosen_notebooks(source, numbers)
    if not answers:
        strays = [name for name in chosen if _is_stray(name)]
        workbook.notes = [f"{name}: left out, as it is not a lesson" for name in strays]
        chosen = [name for name in chosen if name not in strays]
    docs = places.docs_in(source, solutions=solutions)
    names = {*chosen, *docs, *beside} - set(renamed)

    for name in chosen:
        saved = read_notebook(source / name)
        clean = copy.deepcopy(saved)
        original = originals.original_of(saved, name) or Original(name)
        notes = homework.reset(clean, original)
        notebook = saved if answers else clean
        workbook.notes += [] if answers else [f"{name}: {note}" for note in notes]
        # What someone changed in a copy, or while answering, is theirs: an update must keep it.
        is_release = source == places.source_folder() and not _is_typed_in(notebook, original)
        (Original.of(original.lesson, clean) if is_release else original).stamp(notebook)
        notebook.cells = [c for c in notebook.cells if solutions or "solution" not in cells.tags(c)]
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = without_dead_links(cell.source, name, names)
        workbook.notebooks[name] = notebook

    for name in docs:
        content = (source / name).read_bytes()
        if name.endswith(".md"):
            content = without_dead_links(_text(content, source / name), name, names).encode()
        workbook.docs[name] = content
    return workbook


def copy_workbook(
    source: Path, folder: Path, numbers: Collection[int] | None = None, *, solutions: bool = True
) -> list[str]:
    """Add to `folder` the files that it lacks, never replacing one. Return what to tell the user.

    The marks are written first, so that opening even an interrupted copy adds neither the
    solutions nor other weeks' lessons.
    """
    objections = [] if solutions else _objections(folder)
    solutions = solutions and not (folder / places.HOMEWORK_MARK).exists()
    present = places.notebooks_in(folder)
    wanted = numbers or marked_numbers(source, folder)
    workbook = read_workbook(source, wanted, solutions=solutions, answers=solutions, beside=present)
    files = workbook.files()

    if not solutions and not objections:
        mark_homework(folder)
    mark_numbers(folder, numbers)
    new = [name for name in files if not os.path.lexists(folder / name)]
    for name in new:
        write_whole(folder / name, files[name])

    report = [f"{folder}: {len(new)} copied, {len(files) - len(new)} already there and kept."]
    report += [f"  {note}" for note in workbook.notes if note.partition(": ")[0] not in present]
    if objections:
        return [
            *report,
            "This is NOT a homework copy. These files were already there and hold answers:",
            *(f"  {name}" for name in objections),
            "Use a new folder, or move those files away and run the command again.",
        ]
    if not solutions:
        report.append("This is a homework copy: it has no solutions and no teacher's guide.")
    return report


def mark_homework(folder: Path) -> None:
    if not (folder / places.HOMEWORK_MARK).exists():
        text = b"rec-workbook adds no solutions to this folder.\n"
        write_whole(folder / places.HOMEWORK_MARK, text)


def marked_numbers(source: Path, folder: Path) -> set[int] | None:
    """Return those lessons of `source` that a copy is limited to, or None if it has no limit."""
    if (limit := _limit(folder)) is None:
        return None
    return limit & {places.number_of(name) for name in places.lessons_in(source)} or None


def mark_numbers(folder: Path, numbers: Collection[int] | None) -> None:
    """Limit a new copy to these lessons, or widen the limit that a copy has."""
    limit = _limit(folder)
    if numbers and (limit or not places.lessons_in(folder)):
        text = ",".join(map(str, sorted({*numbers, *(limit or ())})))
        write_whole(folder / places.LESSONS_MARK, f"{text}\n".encode())


def _limit(folder: Path) -> set[int] | None:
    mark = folder / places.LESSONS_MARK
    try:
        return places.parse_numbers(mark.read_text("utf-8-sig")) if mark.exists() else None
    except ValueError as error:
        raise ValueError(f"{mark}: {error}") from None


def _is_stray(name: str) -> bool:
    """Whether a notebook is someone's scratch work or second copy, and so may hold answers."""
    known = {lesson for edition in originals.editions().values() for lesson in edition}
    taken = {None, *map(places.number_of, known)}
    return name not in known and places.number_of(name) in taken


def _is_typed_in(notebook: NotebookNode, original: Original) -> bool:
    return any(c.id in original.stubs and not original.is_unedited(c) for c in notebook.cells)


def _objections(folder: Path) -> list[str]:
    """Return the files that make a folder unfit to hand out as homework."""
    found = []
    for name in places.notebooks_in(folder):
        notebook = read_notebook(folder / name)
        solved = any("solution" in cells.tags(cell) for cell in notebook.cells)
        original = originals.original_of(notebook, name) or Original(name)
        if solved or _is_typed_in(notebook, original) or originals.is_attempted(notebook):
            found.append(name)
    return found + [places.TEACHERS_GUIDE] * (folder / places.TEACHERS_GUIDE).exists()


def _text(content: bytes, path: Path) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as UTF-8, or move it away.") from None
