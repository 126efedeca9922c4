"""The options of rec-grade, and the checks that come before any student's code is run."""

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rec_helpers.teaching.exercises.by_hand import read_id
from rec_workbook.errors import exit_on_error
from rec_workbook.files import write_whole
from rec_workbook.grade import reports, submissions
from rec_workbook.grade.marks import mark_class
from rec_workbook.grade.runner import Limits

WARNING = (
    "This runs the students' code, with your access to files and the network. It is no sandbox: "
    "docs/marking.md shows how to run it in a container."
)


@exit_on_error("rec-grade", "Choose a place that you can read and write.")
def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    ids = _read_ids(args.ids) if args.ids else None
    found = submissions.find(args.submissions)
    names = reports.page_names([notebook.name for notebook in found.notebooks])
    pages = [args.feedback / name for name in names] if args.feedback else []
    _check_outputs(args, pages)

    print(WARNING, file=sys.stderr, flush=True)
    rows = mark_class(found.notebooks, Limits(args.seconds, args.memory), args.jobs, ids)
    write_whole(args.csv, reports.sheet(rows))
    for path, marks in zip(pages, rows, strict=False):
        write_whole(path, reports.page(marks))

    marked = sum(bool(marks.lesson) for marks in rows)
    print(f"{args.csv}: {marked} of {len(rows)} notebooks marked.")
    if marked < len(rows):
        print("The note column says why the others were not.")
    if pages:
        print(f"{args.feedback}: a page of feedback for each.")
    if others := sorted(found.other_files):
        print(f"Passed over, as they are not notebooks ({len(others)}):")
        print(*(f"  {name!r}" for name in others[:20]), *["  ..."][: len(others) > 20], sep="\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rec-grade", description="Mark a class's notebooks.", epilog=WARNING
    )
    add = parser.add_argument
    add("submissions", type=_path, metavar="SUBMISSIONS", help="a folder, a zip or one notebook")
    add("--csv", type=_path, default="marks.csv", metavar="FILE", help="default: %(default)s")
    add("--feedback", type=_path, metavar="FOLDER", help="write a page for each notebook here")
    add("--overwrite", action="store_true", help="replace marks and feedback that are there")
    add(
        "--ids",
        type=_path,
        metavar="FILE",
        help="the class's ids, one to a line: by-hand exercises then count only under one of them",
    )
    add("--seconds", type=_count, default=20, help="time for each answer (default: %(default)s)")
    add(
        "--memory",
        type=_count,
        default=2000,
        metavar="MB",
        help="memory for each notebook (default: %(default)s)",
    )
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    add(
        "--jobs",
        type=_count,
        default=min(cores, 4),
        help="notebooks to mark at once (default: %(default)s)",
    )
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _read_ids(path: Path) -> set[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as that, an id to a line.") from None
    if any(mark in line for line in lines for mark in ",;\t"):
        raise ValueError(f"{path} has several columns. Keep only the ids, one to a line.")
    if not (ids := {read_id(line.strip('" ')) for line in lines} - {""}):
        raise ValueError(f"{path} holds no ids. Put one on each line.")
    return ids


def _check_outputs(args: argparse.Namespace, pages: list[Path]) -> None:
    """Refuse now what would fail, or lose a file, after minutes of marking."""
    if args.csv.suffix.lower() != ".csv" or args.csv.is_dir():
        raise ValueError(f"--csv is {args.csv}. Name a file that ends in .csv.")
    if args.ids and args.csv.resolve() == args.ids.resolve():
        raise ValueError(f"{args.csv} is the list of ids. Choose another name for the marks.")
    if (taken := [path for path in (args.csv, *pages) if path.exists()]) and not args.overwrite:
        more = f", with {len(taken) - 1} more" if len(taken) > 1 else ""
        raise ValueError(
            f"{taken[0]} is already there{more}. Choose another name, or add --overwrite."
        )
    for path in (args.csv, *pages[:1]):
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
