"""Copies of the lessons and docs, with or without the solutions."""

import copy
import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbformat import NotebookNode

from rec_workbook import cells, homework, originals, places
from rec_workbook.files import notebook_bytes, read_notebook, write_whole
from rec_workbook.folders import Folder
from rec_workbook.hyperlinks import without_dead_links
from rec_workbook.originals import Original


@dataclass
class Workbook:
    """The files of a copy, by relative path, and what the user should know about them."""

    notebooks: dict[str, NotebookNode] = field(default_factory=dict)
    originals: dict[str, Original] = field(default_factory=dict)
    docs: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_workbook(
    source: Path,
    numbers: Collection[int] | None = None,
    into: Folder | None = None,
    limit: Collection[int] = (),
    *,
    solutions: bool = True,
    answers: bool = False,
) -> Workbook:
    """Read these lessons, and the docs. `answers` are what someone has typed into the lessons.

    They are to go `into` a folder that has this `limit`. A link becomes plain text unless it will
    lead to a file there.
    """
    workbook = Workbook()
    chosen = places.chosen_notebooks(source, numbers or None)
    if not answers:
        scratch = [name for name in chosen if _is_scratch(name)]
        workbook.notes = [f"{name}: left out, as it is not a lesson" for name in scratch]
        chosen = [name for name in chosen if name not in scratch]
    docs = places.docs_in(source, solutions=solutions)
    names = {*chosen, *docs, *into.saved} - into.renamed() if into else {*chosen, *docs}

    for name in chosen:
        saved = read_notebook(source / name)
        clean = copy.deepcopy(saved)
        original = originals.original_of(saved, name) or Original(name)
        notes = homework.reset(clean, original)
        notebook = saved if answers else clean
        workbook.notes += [] if answers else [f"{name}: {note}" for note in notes]
        # What someone changed in a copy, or while answering, is theirs: an update must keep it.
        if source == places.source_folder() and not _is_typed_in(notebook, original):
            original = Original.of(original.lesson, clean)
        edited = {c.id: cells.fingerprint(c) for c in clean.cells if not original.is_unedited(c)}
        workbook.originals[name] = replace(original, corrections=edited, limit=sorted(limit))
        workbook.originals[name].stamp(notebook)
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
    source: Path, path: Path, numbers: Collection[int] | None = None, *, solutions: bool = True
) -> list[str]:
    """Add to a folder the files that it lacks, never replacing one. Return what to tell the user.

    The marks are written first, so that opening even an interrupted copy adds neither the
    solutions nor other weeks' lessons.
    """
    folder = Folder(path)
    solved = [] if solutions else _files_with_answers(folder)
    solutions = solutions and not folder.is_homework()
    limit = folder.limit(numbers)
    wanted = numbers or limit & places.numbers_in(source)
    workbook = read_workbook(source, wanted, folder, limit, solutions=solutions, answers=solutions)
    files = {
        name: notebook_bytes(each) for name, each in workbook.notebooks.items()
    } | workbook.docs

    folder.mark(homework=not solutions and not solved, limit=limit)
    new = [name for name in files if not os.path.lexists(path / name)]
    new = [name for name in new if name not in folder.renamed()]
    for name in new:
        write_whole(path / name, files[name])

    report = [f"{path}: {len(new)} copied, {len(files) - len(new)} already there and kept."]
    report += [
        f"  {note}" for note in workbook.notes if note.partition(": ")[0] not in folder.saved
    ]
    if solved:
        return [
            *report,
            "This is NOT a homework copy. These files were already there and hold answers:",
            *(f"  {name}" for name in solved),
            "Use a new folder, or move those files away and run the command again.",
        ]
    if not solutions:
        report.append("This is a homework copy: it has no solutions and no teacher's guide.")
    return report


def _is_scratch(name: str) -> bool:
    """Whether a notebook is someone's scratch work or second copy, and so may hold answers."""
    known = {lesson for edition in originals.editions().values() for lesson in edition}
    taken = {None, *map(places.number_of, known)}
    return name not in known and places.number_of(name) in taken


def _is_typed_in(notebook: NotebookNode, original: Original) -> bool:
    return any(c.id in original.stubs and not original.is_unedited(c) for c in notebook.cells)


def _files_with_answers(folder: Folder) -> list[str]:
    found = []
    for name in folder.saved:
        notebook = read_notebook(folder.path / name)
        solved = any("solution" in cells.tags(cell) for cell in notebook.cells)
        answered = name in folder.lessons and folder.lessons[name].answered
        if solved or answered or originals.is_attempted(notebook):
            found.append(name)
    return found + [places.TEACHERS_GUIDE] * (folder.path / places.TEACHERS_GUIDE).exists()


def _text(content: bytes, path: Path) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as UTF-8, or move it away.") from None
