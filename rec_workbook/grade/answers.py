"""Find a student's answers, and the cells that each one needs."""

import ast
from collections.abc import Collection
from typing import NamedTuple

from nbformat import NotebookNode

from rec_helpers.teaching.exercises.by_hand import read_id
from rec_workbook.cells import fingerprint
from rec_workbook.grade.code import ANYTHING, Cell, calls, read_cell
from rec_workbook.grade.editions import recognise, variables

MAX_TRIES = 5


class Try(NamedTuple):
    """One cell that defines an answer, and all the cells to run for it, in order."""

    cell: Cell
    variables: list[str]
    program: list[Cell]


class Work:
    """The code cells of one notebook."""

    def __init__(self, notebook: list[NotebookNode]) -> None:
        prints = [fingerprint(cell) for cell in notebook]
        marked = {
            read_cell(cell.source): mark
            for cell, mark in zip(notebook, prints, strict=True)
            if cell.cell_type == "code"
        }
        cells = list(marked)
        self.edition = edition = recognise(prints, cells)
        self.own = [cell for cell in cells if marked[cell] not in edition.given]
        # The lesson's imports come first, in case the student's cell is gone or broken.
        self.cells = [read_cell(edition.imports), *cells]
        self.calls = list(calls(cells))

    def student(self) -> str:
        """Return the first id that is typed in, or "" if there is none."""
        typed = [call.student for call in self.calls]
        for statement in (statement for cell in self.cells for statement in cell.statements):
            match statement:
                case ast.Assign(targets=[ast.Name(id="STUDENT")], value=ast.Constant(value=value)):
                    typed.append(value)
        return next(filter(None, (read_id(id_) for id_ in typed if type(id_) in (str, int))), "")

    def letter(self, question: str) -> object:
        """Return the last choice that is typed in for a question, or `...`."""
        choices = [call.values for call in self.calls if call.exercise == question]
        return next((each[0] for each in reversed(choices) if each and each[0] is not ...), ...)

    def passed_instead(self, exercise: str) -> str:
        """Return what the exercise's check cell passes, if not the variables that are marked."""
        checks = (c for c in self.calls if (c.function, c.exercise) == ("check", exercise))
        edited = (c.arguments for c in checks if c.arguments not in variables(exercise))
        return ", ".join(next(edited, []))

    def tries(self, exercise: str) -> list[Try]:
        """Return the cells that answer an exercise, the last first."""
        found = [
            (cell, names)
            for cell in reversed(self.own)
            for names in variables(exercise)
            if cell.defines.intersection(names)
        ]
        return [Try(cell, names, self.program(cell, names)) for cell, names in found[:MAX_TRIES]]

    def program(self, answer: Cell, names: list[str], without: Collection[str] = ()) -> list[Cell]:
        """Return the cells that give `names` their values, with none for the names in `without`.

        They keep the notebook's order, except that a cell comes after any that it needs.
        """
        program: list[Cell] = []

        def add(cell: Cell, seen: set[Cell]) -> None:
            if cell not in seen:
                seen.add(cell)
                wanted = cell.needs | (set(names) - cell.defines if cell is answer else set())
                wanted.difference_update(without)
                sources = {each for name in wanted for each in self._sources(name, cell)}
                for source in sorted(sources, key=self.cells.index):
                    add(source, seen)
                program.append(cell)

        add(answer, set())
        needed, program, seen = sorted(program, key=self.cells.index), [], set[Cell]()
        for cell in needed:
            add(cell, seen)
        return program

    def demonstrations(self, program: list[Cell]) -> int:
        """Count the lesson's own cells in `program` that do more than import and define."""
        quick = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
        given = (cell for cell in program if cell not in self.own)
        return sum(not all(isinstance(each, quick) for each in cell.statements) for cell in given)

    def _sources(self, name: str, user: Cell) -> list[Cell]:
        """Return the nearest cell that defines `name`, above if there is one, and its changes.

        A cell of the student's own comes before the lesson's, as it will have been run later.
        """
        place = self.cells.index(user)
        sound = [(n, cell) for n, cell in enumerate(self.cells) if not cell.error and n != place]
        defining = [n for n, cell in sound if name in cell.defines]
        if not defining:
            return [cell for _, cell in sound if ANYTHING in cell.defines]
        defining = [n for n in defining if self.cells[n] in self.own] or defining
        start = max((n for n in defining if n < place), default=defining[0])
        if name in self.cells[0].defines:  # plots.long_tail(ratings) does not change `plots`
            return [self.cells[start]]
        changing = [cell for n, cell in sound if start < n < place and name in cell.changes]
        return [self.cells[start], *changing]
