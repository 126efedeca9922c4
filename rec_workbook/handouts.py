"""The rec-handouts command: export the lessons, as last saved, and the docs as HTML."""

import argparse
from collections.abc import Collection, Sequence
from pathlib import Path

from rec_workbook import copies, pages, places
from rec_workbook.errors import exit_on_error
from rec_workbook.files import write_whole


@exit_on_error("rec-handouts", "Choose a FOLDER that you can write to.")
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="rec-handouts", description="Export the lessons and docs as HTML that works offline."
    )
    parser.add_argument("folder", metavar="FOLDER", help="where to write the pages")
    parser.add_argument(
        "--solutions",
        action=argparse.BooleanOptionalAction,
        default=False,
        help="include the solutions, typed answers and teacher's guide (default: no)",
    )
    parser.add_argument("--lessons", metavar="2-4", help="only these, such as 3, 2-4 or 0,2-4")
    parser.add_argument("--overwrite", action="store_true", help="replace files that differ")
    args = parser.parse_args(argv)

    folder = Path(args.folder).expanduser().resolve()
    source = places.workbook_at_hand() or places.source_folder()
    numbers = None if args.lessons is None else places.parse_numbers(args.lessons)
    print(f"Making handouts from {source}", flush=True)
    notes = export(source, folder, numbers, solutions=args.solutions, overwrite=args.overwrite)
    if args.solutions:
        notes.append("They have the solutions, any typed answers, and the teacher's guide.")
    else:
        notes.append("They have no solutions and no teacher's guide. --solutions adds those.")
    print(*(f"  {note}" for note in notes), f"They start at {folder / pages.INDEX}", sep="\n")


def export(
    source: Path,
    folder: Path,
    numbers: Collection[int] | None = None,
    *,
    solutions: bool = False,
    overwrite: bool = False,
) -> list[str]:
    """Write the workbook to `folder`, or nothing if a file is in the way. Return notes on it."""
    if folder == source or folder.is_relative_to(source / "docs"):
        raise ValueError(f"{folder} is part of the workbook. Name a new folder, such as handouts.")
    workbook = copies.read_workbook(source, numbers, solutions=solutions, answers=solutions)
    files = {folder / name: content for name, content in pages.render(workbook).items()}

    if not solutions and (left := [path for path in _with_answers(folder) if path not in files]):
        raise FileExistsError(
            f"Nothing was written, because these files hold answers:\n{_listed(left)}"
            "Delete them, choose a new folder, or pass --solutions."
        )
    changed = [path for path in files if not path.exists() or path.read_bytes() != files[path]]
    if not overwrite and (in_the_way := [path for path in changed if path.exists()]):
        raise FileExistsError(
            f"Nothing was written, because these files would be replaced:\n{_listed(in_the_way)}"
            "Choose a new folder, or pass --overwrite."
        )
    for path in changed:
        write_whole(path, files[path])
    return workbook.notes


def _with_answers(folder: Path) -> list[Path]:
    """Return the pages of earlier handouts that show solutions."""
    lessons = sorted(folder.glob("notebooks/*.html"))
    solved = [path for path in lessons if b"celltag_solution" in path.read_bytes()]
    return [*solved, *folder.glob(pages.as_html(places.TEACHERS_GUIDE))]


def _listed(paths: list[Path]) -> str:
    return "".join(f"  {path}\n" for path in paths)


if __name__ == "__main__":
    main()
