"""Invented submissions: the lessons as a student might hand them in."""

import copy
import re
from functools import cache
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from rec_helpers.teaching.exercises import EXERCISES
from rec_workbook import cells
from rec_workbook.grade.editions import editions

ROOT = Path(__file__).parents[3]
LESSONS = sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))


@cache
def _lesson(number):
    return nbformat.read(next(p for p in LESSONS if int(p.name[:2]) == number), as_version=4)


def unsolved(number):
    """Return a lesson with its stubs as they came, whatever has been typed in this checkout."""
    notebook = copy.deepcopy(_lesson(number))
    stubs = next(e for e in editions() if int(e.lesson[:2]) == number).original.stubs
    for cell in notebook.cells:
        cell.source = stubs.get(cell.id, cell.source)
    return notebook


def solved(number):
    """Return a lesson with each folded solution typed into its stub, and the right letters."""
    notebook, stub = unsolved(number), None
    for cell in notebook.cells:
        if "exercise" in cells.tags(cell):
            stub = cell
        elif "solution" in cells.tags(cell) and stub:
            stub.source, stub = re.search(r"```python\n(.*?)```", cell.source, re.S)[1], None
        elif "question" in cells.tags(cell):
            right = EXERCISES[cells.call_in(cell.source)[1]].right
            cell.source = cell.source.replace("...", repr(right))
    notebook.cells = [cell for cell in notebook.cells if "solution" not in cells.tags(cell)]
    return notebook


def count(notebook, tag):
    return sum(tag in cells.tags(cell) for cell in notebook.cells)


def check_cell(notebook, exercise):
    return next(c for c in notebook.cells if cells.call_in(c.source) == ("check", exercise))


def answer_cell(notebook, exercise):
    return notebook.cells[notebook.cells.index(check_cell(notebook, exercise)) - 1]


def answered(notebook, **sources):
    for exercise, source in sources.items():
        answer_cell(notebook, exercise).source = source
    return notebook


def with_cells(notebook, *sources, at=None):
    place = len(notebook.cells) if at is None else at
    notebook.cells[place:place] = map(new_code_cell, sources)
    return notebook


def with_id(notebook, student):
    for cell in notebook.cells:
        cell.source = cell.source.replace('STUDENT = ""', f"STUDENT = {student!r}")
    return notebook


def saved(notebook):
    return nbformat.writes(notebook).encode()
