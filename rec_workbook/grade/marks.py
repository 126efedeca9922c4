"""Mark one notebook, or a class's."""

from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from rec_helpers._core.progress import Progress
from rec_helpers.teaching.exercises import EXERCISES
from rec_helpers.teaching.exercises.by_hand import ByHand
from rec_helpers.teaching.exercises.functions import Write
from rec_helpers.teaching.exercises.verdict import Verdict
from rec_workbook.grade import runner
from rec_workbook.grade.answers import Try, Work
from rec_workbook.grade.editions import editions
from rec_workbook.grade.runner import Limits, Runner
from rec_workbook.grade.submissions import Submission
from rec_workbook.grade.worker import Job

MAX_CELLS = 1000
_READING = Lock()  # Python's parser and its warning filters are not for two threads at once


class Result(NamedTuple):
    verdict: Verdict
    code: str = ""  # the cell that was marked
    trouble: str = ""  # for the note
    problem: str = ""  # the numbers of a by-hand exercise


@dataclass
class Marks:
    file: str
    lesson: str = ""  # empty if the file could not be marked
    student: str = ""
    exercises: dict[str, Result] = field(default_factory=dict)
    questions: dict[str, Result] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def mark_class(
    notebooks: list[Submission], limits: Limits, jobs: int, ids: Collection[str] | None = None
) -> list[Marks]:
    """Mark `jobs` notebooks at a time. With `ids`, by-hand work counts only under one of them."""
    runner.prepare()
    editions()  # a damaged lesson of our own should stop the command, and not fill every note
    with ThreadPoolExecutor(jobs) as pool, Progress(len(notebooks), "Marking", "notebook") as bar:
        try:
            futures = [pool.submit(mark, notebook, limits, ids) for notebook in notebooks]
            for future in as_completed(futures):
                future.result()
                bar.update()
        except BaseException:
            limits.stop.set()
            pool.shutdown(cancel_futures=True)
            raise
    sheet = [future.result() for future in futures]
    _note_shared_ids(sheet)
    return sheet


def mark(submission: Submission, limits: Limits, ids: Collection[str] | None = None) -> Marks:
    try:
        return _mark_work(submission.name, _read(submission.read()), limits, ids)
    except (ValueError, RecursionError) as error:
        return Marks(submission.name, notes=[f"Not marked. {error}"])


def _mark_work(file: str, work: Work, limits: Limits, ids: Collection[str] | None) -> Marks:
    marks = Marks(file, work.edition.lesson, work.student())
    with Runner(limits) as process:
        for name in work.edition.exercises:
            marks.exercises[name] = _mark_exercise(name, work, marks, process, ids)
    for name in work.edition.questions:
        letter = work.letter(name)
        typed = "" if letter is ... else repr(letter)
        marks.questions[name] = Result(EXERCISES[name].check(letter), typed)
    marks.notes += _notes(work, marks)
    return marks


def _read(content: bytes) -> Work:
    """Validation is left out: a fault in an output or in the metadata should cost no marks."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        cells = [
            NotebookNode(cell_type=cell.cell_type, source="".join(cell.source), metadata={})
            for cell in notebook.cells
        ]
    except Exception:  # nbformat's errors have no common base
        raise ValueError("The file is not a readable notebook.") from None
    if len(cells) > MAX_CELLS:
        raise ValueError(f"It has more than {MAX_CELLS:,} cells.")
    with _READING:
        return Work(cells)


def _mark_exercise(
    name: str, work: Work, marks: Marks, process: Runner, ids: Collection[str] | None
) -> Result:
    """Return the result of the best try: a right one, or else the last that is wrong."""
    if ids is not None and isinstance(EXERCISES[name], ByHand) and marks.student not in ids:
        trouble = "the id is not on the class list" if marks.student else "no id is given"
        message = f"This counts only on the numbers for your own id, but {trouble}."
        return Result(Verdict("wrong", message), trouble=trouble)
    results = []
    for one in work.tries(name):
        results.append(_mark_try(name, one, work, marks, process))
        if results[-1].verdict.passed:
            return results[-1]
    wrong = [result for result in results if result.verdict.status == "wrong"]
    wanted = " or ".join(work.edition.exercises[name])
    return (wrong or results or [Result(Verdict("waiting", f"No cell gives {wanted} a value."))])[0]


def _mark_try(name: str, one: Try, work: Work, marks: Marks, process: Runner) -> Result:
    """A fault is charged once: a second run puts right the earlier answers that this one calls."""
    if one.cell.error:
        verdict = Verdict("wrong", f"Your cell is not valid Python. {one.cell.error}.")
        return Result(verdict, one.cell.source, one.cell.error)
    job = Job(name, one.variables, [cell.python for cell in one.program], marks.student, {})
    verdict, trouble = process.run(job, work.demonstrations(one.program))

    called = {
        variable: earlier
        for earlier in marks.exercises
        for variable in work.edition.exercises[earlier]
        if isinstance(EXERCISES[earlier], Write)
        and variable not in one.variables
        and any(variable in cell.reads for cell in one.program)
    }
    if called and verdict.status == "wrong":
        program = work.program(one.cell, one.variables, without=called)
        job = job._replace(cells=[cell.python for cell in program], stand_ins=called)
        second, _ = process.run(job, work.demonstrations(program))
        if second.passed:
            credit = f"It was run with the checker's {' and '.join(called)} in place of yours."
            verdict = Verdict("right", f"{second.message} {credit}")
    exercise = EXERCISES[name]
    problem = exercise.problem(marks.student).text if isinstance(exercise, ByHand) else ""
    return Result(verdict, one.cell.source, "" if verdict.passed else trouble, problem)


def _notes(work: Work, marks: Marks) -> list[str]:
    notes = [f"Made from release {work.edition.release}."] if work.edition.release else []
    for name, result in marks.exercises.items():
        if result.trouble:
            notes.append(f"{name}: {result.trouble.rstrip('.')}.")
        elif not result.verdict.passed and (other := work.passed_instead(name)):
            notes.append(f"{name}: its check passes {other[:60]}, which is not what is marked.")
    checked = {call.exercise for call in work.calls}
    if others := sorted(checked & EXERCISES.keys() - {*marks.exercises, *marks.questions}):
        notes.append(f"Not of this lesson, and not marked: {', '.join(others)}.")
    return notes


def _note_shared_ids(sheet: list[Marks]) -> None:
    groups = defaultdict(list)
    for marks in sheet:
        if marks.student:
            groups[marks.lesson, marks.student].append(marks)
    for group in (group for group in groups.values() if len(group) > 1):
        for marks in group:
            marks.notes.append(f"{len(group)} notebooks of this lesson have this id.")
