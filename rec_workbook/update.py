"""Bring a learner's copy to this release."""

from collections.abc import Collection
from datetime import datetime
from itertools import count
from pathlib import Path

from nbformat import NotebookNode

from rec_workbook import cells, copies, originals, places
from rec_workbook.files import notebook_bytes, read_notebook, write_whole
from rec_workbook.merge import merge


def update(
    source: Path, folder: Path, numbers: Collection[int] | None = None, *, solutions: bool = True
) -> list[str]:
    """Update these lessons and the docs, after backing them up. Return what to tell the user."""
    if folder == source or (folder / "rec_helpers").is_dir():
        raise ValueError(f"{folder} is the workbook's own source, not a copy. Update it with git.")
    if not places.notebooks_in(folder):
        raise ValueError(f"{folder} has no lessons to update. Leave out --update to make a copy.")

    mine, notes = _read_notebooks(folder)
    is_homework = (folder / places.HOMEWORK_MARK).exists() or _has_no_solutions(mine.values())
    if not solutions and not is_homework:
        raise ValueError(f"{folder} is not a homework copy. Make one in a new folder.")
    present = places.notebooks_in(folder)
    made_from = {name: originals.original_of(notebook, name) for name, notebook in mine.items()}
    renamed = {each.lesson for each in made_from.values() if each and each.lesson not in present}
    release = copies.read_workbook(
        source,
        numbers or copies.marked_numbers(source, folder),
        solutions=not is_homework,
        answers=False,
        beside=present,
        renamed=renamed,
    )

    changed = {}
    for name, notebook in mine.items():
        original = made_from[name]
        if original is None and name in release.notebooks:
            notes.append(f"{name}: left as it is, because it is not recognisably that lesson.")
        if original is None or original.lesson not in release.notebooks:
            continue
        lesson = original.lesson
        merged, remarks = merge(notebook, original, release.notebooks[lesson])
        same_release = original.fingerprints == merged.metadata[originals.STAMP]["fingerprints"]
        if same_release and _texts(merged) == _texts(notebook):
            continue
        if name != lesson and lesson in mine:  # such as an analysis begun from lesson 08
            remarks = [f"left as it is, because it is your second copy of {lesson}."]
        else:
            changed[name] = notebook_bytes(merged)
            remarks += [f"updated under your name for {lesson}."] * (name != lesson)
        notes += [f"{name}: {remark}" for remark in remarks]

    files = {name: content for name, content in release.files().items() if name not in renamed}
    new = {name: content for name, content in files.items() if not (folder / name).exists()}
    for name, content in release.docs.items():
        if name not in new and (folder / name).read_bytes() != content:
            changed[name] = content
    if changed:  # the source is someone's checkout: say what of theirs was taken for an answer
        notes += [f"In {source}, {note}" for note in release.notes if ": kept " not in note]

    if is_homework:
        copies.mark_homework(folder)
    copies.mark_numbers(folder, numbers)
    backups = _back_up(folder, changed)
    for name, content in (changed | new).items():
        write_whole(folder / name, content)

    report = [f"{folder}: {len(changed)} updated, {len(new)} added."]
    if changed:
        report.append(f"The files as they were are in {backups}")
        report.append("If a lesson is open in JupyterLab, choose File ▸ Reload Notebook from Disk.")
    elif not new and not notes:
        report = [f"{folder} is up to date."]
    if notes:
        report += ["Have a look at these:", *(f"  {note}" for note in notes)]
    return report


def _read_notebooks(folder: Path) -> tuple[dict[str, NotebookNode], list[str]]:
    notebooks, notes = {}, []
    for name in places.notebooks_in(folder):
        try:
            notebooks[name] = read_notebook(folder / name)
        except ValueError:
            notes.append(
                f"{name}: left as it is, because it is not a readable notebook. "
                "If it was a lesson, move it away and update again for a fresh one."
            )
    return notebooks, notes


def _has_no_solutions(notebooks: Collection[NotebookNode]) -> bool:
    """Recognise homework that has lost its hidden mark, as a zip or an upload may cause."""
    return not any("solution" in cells.tags(cell) for each in notebooks for cell in each.cells)


def _texts(notebook: NotebookNode) -> list[tuple[str, str]]:
    return [(cell.cell_type, cell.source) for cell in notebook.cells]


def _back_up(folder: Path, names: Collection[str]) -> Path:
    """Copy these files to a folder that no earlier update has used."""
    day = f"{datetime.now():%Y-%m-%d}"
    candidates = (folder / "backups" / f"{day}_{number}" for number in count(1))
    backups = next(path for path in candidates if not path.exists())
    for name in names:
        write_whole(backups / name, (folder / name).read_bytes())
    return backups
