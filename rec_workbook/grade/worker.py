"""What runs in a notebook's own process: the student's cells, and then our check."""

import ast
import json
import linecache
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from dataclasses import asdict
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import matplotlib

from rec_helpers.teaching.exercises import EXERCISES
from rec_helpers.teaching.exercises.by_hand import ByHand
from rec_helpers.teaching.exercises.verdict import Verdict
from rec_workbook.grade.code import is_work

# Taken now, so that a student's own `check`, wherever it is put, is never the one that is called.
_CHECKS = {name: exercise.check for name, exercise in EXERCISES.items()}


class Job(NamedTuple):
    exercise: str
    variables: list[str]
    cells: list[str]
    student: str
    stand_ins: dict[str, str]  # each of these variables gets that exercise's right function


def serve(connection: Connection, folder: str) -> None:
    """Answer each Job with a line of JSON, until the connection closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command stops this process itself
    os.chdir(folder)
    tempfile.tempdir = folder
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.stdin, sys.stdout, sys.stderr = (open(os.devnull, mode) for mode in "rww")  # noqa: SIM115
    matplotlib.use("agg")
    threading.Thread(target=_end_with_the_command, daemon=True).start()
    connection.send_bytes(b"{}")
    while True:
        verdict, error = _mark(connection.recv())
        connection.send_bytes(json.dumps({"verdict": asdict(verdict), "error": error}).encode())


def _end_with_the_command() -> None:
    if command := multiprocessing.parent_process():
        command.join()
        os._exit(1)


def _mark(job: Job) -> tuple[Verdict, str]:
    """Return the verdict, and the last error that the cells raised."""
    namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
    errors = []
    for number, cell in enumerate(job.cells):
        errors += _run(cell, number, namespace)
    namespace |= {name: EXERCISES[exercise].right for name, exercise in job.stand_ins.items()}
    answers = [namespace.get(name, ...) for name in job.variables]
    error = errors[-1] if errors else ""
    if error and any(answer is ... for answer in answers):
        return Verdict("wrong", f"Your cell stopped with {error}"), error
    options = {"student": job.student} if isinstance(EXERCISES[job.exercise], ByHand) else {}
    return _CHECKS[job.exercise](*answers, **options), error


def _run(cell: str, number: int, namespace: dict[str, Any]) -> list[str]:
    """Run each statement, even after one fails: an import for Colab should cost nothing."""
    name, errors = f"<cell {number}>", []
    linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
    for statement in filter(is_work, ast.parse(cell).body):
        try:
            exec(compile(ast.Module([statement], []), name, "exec"), namespace)
        except BaseException as error:
            if "get_ipython" not in str(error):  # a magic or a shell command, which is left out
                errors.append(f"{type(error).__name__}: {str(error)[:200]}")
    return errors
