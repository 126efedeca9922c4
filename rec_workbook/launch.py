"""The rec-workbook command: open the lessons in JupyterLab, copying them first if need be."""

import argparse
import difflib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from rec_workbook import copies, places
from rec_workbook.errors import exit_on_error
from rec_workbook.update import update

DEFAULT_FOLDER = "rec-lessons"
OWN_OPTIONS = ("-h", "--help", "--copy-only", "--no-solutions", "--lessons", "--update")


@exit_on_error("rec-workbook", "Choose a FOLDER that you can write to.")
def main(argv: Sequence[str] | None = None) -> None:
    parser = _parser()
    own, lab_options = _split(sys.argv[1:] if argv is None else argv)
    args = parser.parse_args(own)
    for option in lab_options:
        name = option.partition("=")[0]
        # JupyterLab only warns of an unknown option, so a typo here would hand out the solutions.
        meant = difflib.get_close_matches(name, OWN_OPTIONS, 1, 0.8)
        if name.startswith("-") and meant:
            parser.error(f"unknown option {option}. Did you mean {meant[0]}?")
        if name.endswith(("notebook-dir", ".root_dir")):
            parser.error(f"give the folder as FOLDER, not with {name}")
    no_lab = "--update" if args.update else "--copy-only" if args.copy_only else None
    if no_lab and lab_options:
        parser.error(f"{no_lab} does not start JupyterLab, so leave out {' '.join(lab_options)}")

    numbers = None if args.lessons is None else places.parse_numbers(args.lessons)
    solutions = not args.no_solutions
    source, at_hand = places.source_folder(), places.workbook_at_hand()
    folder = _named(args.folder) if args.folder else at_hand or _named(DEFAULT_FOLDER)
    if args.update:
        print(*update(source, folder, numbers, solutions=solutions), sep="\n")
    elif args.folder or not at_hand:
        if not solutions and at_hand and at_hand != folder:
            source = at_hand  # with the teacher's corrections
            print(f"Making homework from {source}")
        report = copies.copy_workbook(source, folder, numbers, solutions=solutions)
        print(*report, sep="\n", flush=True)
    elif args.copy_only or numbers or not solutions:
        parser.error("name a FOLDER for the copy, as in: rec-workbook homework --no-solutions")
    if not no_lab:
        lessons = places.chosen_notebooks(folder, numbers) if numbers else places.lessons_in(folder)
        _open_lab(folder, lessons[0], lab_options)


def _named(text: str) -> Path:
    """Return FOLDER. A workbook's notebooks/ or docs/ stands for that workbook."""
    folder = Path(text).expanduser().resolve()
    inside = (
        folder.name in ("notebooks", "docs") and places.workbook_around(folder) == folder.parent
    )
    return folder.parent if inside else folder


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rec-workbook",
        description="Open the lessons in JupyterLab.",
        epilog="Other options, such as --port 9999 or --no-browser, are passed on to JupyterLab.",
    )
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="FOLDER",
        help="copy the lessons here first; files already there are kept. Without FOLDER, a "
        f"checkout or a copy that you are in opens as it is, and otherwise ./{DEFAULT_FOLDER}",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument(
        "--no-solutions",
        action="store_true",
        help="make homework: no solutions, typed answers or teacher's guide",
    )
    parser.add_argument("--lessons", metavar="2-4", help="only these, such as 3, 2-4 or 0,2-4")
    parser.add_argument(
        "--update",
        action="store_true",
        help="bring a copy to this release and stop; your work is kept, and backed up first",
    )
    return parser


def _split(argv: Sequence[str]) -> tuple[list[str], list[str]]:
    """Separate our arguments from JupyterLab's, so that 9999 in `--port 9999` is not FOLDER."""
    from jupyterlab.labapp import LabApp

    own: list[str] = []
    lab: list[str] = []
    value_is_due = False
    for word in argv:
        is_lab_option = word.startswith("-") and word.partition("=")[0] not in OWN_OPTIONS
        is_value = value_is_due and not word.startswith("-")
        (lab if is_lab_option or is_value else own).append(word)
        value_is_due = is_lab_option and "=" not in word and word.lstrip("-") not in LabApp.flags
    return own, lab


def _open_lab(folder: Path, lesson: str, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    # That folder has a "python3" kernel that runs this Python, whatever kernels the user has
    # installed, and defaults that open Markdown rendered and skip the prompt about Jupyter news.
    for variable in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        paths = [str(places.JUPYTER_SETTINGS), os.environ.get(variable)]
        os.environ[variable] = os.pathsep.join(path for path in paths if path)

    ours = [f"--ServerApp.root_dir={folder}"]
    if not any(".default_url" in option for option in options):
        ours.append(f"--LabApp.default_url=/lab/tree/{lesson}")
    LabApp.launch_instance([*ours, *options])


if __name__ == "__main__":
    main()
