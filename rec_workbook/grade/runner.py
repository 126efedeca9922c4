"""Keep one notebook's process within its limits, and replace it when it dies."""

import contextlib
import json
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import psutil

from rec_helpers.teaching.exercises.attempts import STILL_RUNNING
from rec_helpers.teaching.exercises.verdict import Verdict
from rec_workbook.grade import worker

# Importing takes longer than marking, so where that is safe, each process is a copy of one that
# has done the imports and has run no student's code.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
SECONDS_TO_START = 300


@dataclass(frozen=True)
class Limits:
    seconds: float  # for one answer, and again for each demonstration that it needs
    megabytes: float
    stop: threading.Event = field(default_factory=threading.Event)  # set on Ctrl+C


class Lost(Exception):
    """The process was stopped, or died. The text says why."""


def prepare() -> None:
    """Call this once, from the main thread, before any Runner."""
    for library in ("OMP", "OPENBLAS", "MKL"):  # the notebooks already use every core
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    if START_METHOD == "forkserver":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload([worker.__name__])
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # or Ctrl+C shows its traceback
        try:
            forkserver.ensure_running()
        finally:
            signal.signal(signal.SIGINT, usual)


class Runner:
    """A process and a scratch folder, for a `with` block. The process starts when it is needed."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.folder = tempfile.TemporaryDirectory(prefix="rec-grade-", ignore_cleanup_errors=True)
        self.process: Any = None
        self.family: set[psutil.Process] = set()  # the process, and any that it has started

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()
        self.folder.cleanup()

    def run(self, job: worker.Job, demonstrations: int) -> tuple[Verdict, str]:
        """Return the verdict, and in a few words any trouble that the teacher should know of."""
        if self.process is None:
            self._start()
        try:
            self.connection.send(job)
            reply = self._reply(self.limits.seconds * (1 + demonstrations))
        except (Lost, ConnectionError) as reason:
            self._kill()
            return Verdict("wrong", f"Your code {reason}."), str(reason)
        verdict = Verdict(**reply["verdict"])
        if STILL_RUNNING in verdict.message:  # the checker stopped a loop, or could not
            self._kill()
            return verdict, "never ended"
        return verdict, reply["error"]

    def _start(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.connection, theirs = context.Pipe()
        process = context.Process(target=worker.serve, args=(theirs, self.folder.name))
        process.start()
        theirs.close()
        self.process, self.root = process, psutil.Process(process.pid)
        self.family = {self.root}
        try:
            self._reply(SECONDS_TO_START)
        except Lost as reason:
            raise ValueError(f"Before any of its code ran, the process {reason}.") from None

    def _reply(self, seconds: float) -> dict[str, Any]:
        deadline = time.monotonic() + seconds
        try:
            while not self.connection.poll(0.05):
                if self.limits.stop.is_set():
                    raise InterruptedError
                if self._megabytes() > self.limits.megabytes:
                    raise Lost(f"used more than {self.limits.megabytes:g} MB of memory")
                if time.monotonic() > deadline:
                    raise Lost(f"ran for more than {seconds:g} seconds")
            return json.loads(self.connection.recv_bytes())
        except (EOFError, ConnectionError):
            raise Lost("killed the kernel") from None

    def _megabytes(self) -> float:
        self._find_family()
        total = 0
        for member in self.family:
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
        return total / 10**6

    def _find_family(self) -> None:
        with contextlib.suppress(psutil.Error):
            self.family.update(self.root.children(recursive=True))

    def _kill(self) -> None:
        if self.process is not None:
            self._find_family()
            for member in self.family:
                with contextlib.suppress(psutil.Error):
                    member.kill()
            self.process.join()
            self.connection.close()
            self.process = None
