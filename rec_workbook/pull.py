"""The rec-merge command: git's merge driver for a lesson, which merges by cells."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from rec_workbook.errors import exit_on_error
from rec_workbook.files import notebook_bytes, read_notebook, write_whole
from rec_workbook.lesson import Lesson
from rec_workbook.merge import merge
from rec_workbook.originals import Original, original_of


@exit_on_error("rec-merge")
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="rec-merge", description=__doc__)
    for name, meaning in (("base", "%%O"), ("mine", "%%A, which is replaced"), ("new", "%%B")):
        parser.add_argument(name, type=Path, help=f"git's {meaning}")
    args = parser.parse_args(argv)
    try:
        base, mine, new = map(read_notebook, (args.base, args.mine, args.new))
    except ValueError:  # failing would stop the pull for every other file
        print("A notebook is left as it is, because one of its versions cannot be read.")
        return
    known = original_of(base, "")
    original = Original.of(known.lesson if known else "", base)
    original.restore_ids(new)
    merged, notes = merge(Lesson(mine, original), new)
    write_whole(args.mine, notebook_bytes(merged))
    print(*notes, sep="\n")
