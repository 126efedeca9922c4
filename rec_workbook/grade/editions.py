"""Which lesson a notebook is, and from which release."""

import ast
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import PurePosixPath

from nbformat import NotebookNode

from rec_helpers.teaching.exercises import EXERCISES
from rec_helpers.teaching.exercises.answers import Question
from rec_workbook import cells, originals, places
from rec_workbook.files import read_notebook
from rec_workbook.grade.code import Cell, calls, read_cell
from rec_workbook.originals import Original

ENOUGH_SIGNS = 2  # one function called `mae` does not make a notebook lesson 01


@dataclass(frozen=True, eq=False)
class Edition:
    """One lesson, as one release had it."""

    release: str  # empty for the present one
    original: Original
    imports: str

    @property
    def lesson(self) -> str:
        return PurePosixPath(self.original.lesson).stem

    @cached_property
    def checks(self) -> dict[str, list[str]]:
        made = calls([read_cell(stub) for stub in self.original.stubs.values()])
        known = (call for call in made if call.function == "check" and call.exercise in EXERCISES)
        return {call.exercise: call.arguments for call in known}

    @cached_property
    def questions(self) -> list[str]:
        return [name for name in self.checks if isinstance(EXERCISES[name], Question)]

    @cached_property
    def exercises(self) -> dict[str, list[str]]:
        """The variables that hold each exercise's answer."""
        return {name: each for name, each in self.checks.items() if name not in self.questions}

    @cached_property
    def given(self) -> set[str]:
        """The fingerprints of the cells that a student is not asked to change."""
        marks = self.original.fingerprints
        return {marks[id] for id in marks.keys() - self.original.stubs.keys()}

    @cached_property
    def signs(self) -> set[str]:
        answers = {f"define {name}" for names in self.exercises.values() for name in names}
        return self.given | answers | {f"check {name}" for name in self.checks}


@cache
def editions() -> list[Edition]:
    """Return every edition of every lesson, the newest first."""
    record, source = originals.editions(), places.source_folder()
    recorded, found, imports = record.pop("current"), [], {}
    for name in places.lessons_in(source):
        lesson = read_notebook(source / name)
        original, imports[name] = Original.of(name, lesson), _imports(lesson)
        if name in recorded:  # the teacher may have typed in the lessons at hand
            stubs = {id: recorded[name].stubs.get(id, text) for id, text in original.stubs.items()}
            original = replace(original, stubs=stubs)
        found.append(Edition("", original, imports[name]))
    for release in sorted(record, reverse=True):
        for name, original in record[release].items():
            found.append(Edition(release, original, imports.get(name, "")))
    return found


def variables(exercise: str) -> list[list[str]]:
    """Return each edition's names for an answer. An updated copy may hold an older one's."""
    named = (tuple(each.exercises[exercise]) for each in editions() if exercise in each.exercises)
    return [list(names) for names in dict.fromkeys(named)]


def recognise(fingerprints: list[str], code: list[Cell]) -> Edition:
    """Return the edition that a notebook has most in common with, or the newest of equals.

    Its file name, metadata and cell ids play no part, since all change on the way to a teacher.
    Deleting an exercise does not make it an older edition, as the rest of its text is the newer's.
    """
    signs = {*fingerprints, *(f"check {call.exercise}" for call in calls(code))}
    signs |= {f"define {name}" for cell in code for name in cell.defines}
    best = max(editions(), key=lambda edition: len(signs & edition.signs))
    pairs = {(edition.lesson, sign) for edition in editions() for sign in signs & edition.signs}
    lessons_with = Counter(sign for _, sign in pairs)
    if sum(lessons_with[sign] == 1 for sign in signs & best.signs) < ENOUGH_SIGNS:
        raise ValueError("This is not one of the workbook's lessons.")
    return best


def _imports(lesson: NotebookNode) -> str:
    code = (c for c in lesson.cells if c.cell_type == "code" and "exercise" not in cells.tags(c))
    statements = (statement for cell in code for statement in read_cell(cell.source).statements)
    imports = (each for each in statements if isinstance(each, ast.Import | ast.ImportFrom))
    return "\n".join(map(ast.unparse, imports))
