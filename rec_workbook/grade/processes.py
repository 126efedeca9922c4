"""Start a kernel's process, and leave nothing of it behind."""

import atexit
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path

import psutil

# The only variables that a student's code sees. Any other may hold a secret.
_PASSED_ON = re.compile(
    r"PATH|HOME|LANG|LC_ALL|TZ|PYTHON(PATH|HOME|USERBASE)|LD_LIBRARY_PATH|XDG_CACHE_HOME"
    r"|MPLCONFIGDIR|REC_DATASET|REC_DATA_DIR|SURPRISE_DATA_FOLDER"
    r"|SYSTEMROOT|USERPROFILE|LOCALAPPDATA|TEMP"
)
_COMMAND_PID = "REC_GRADE_PID"
_ONE_AT_A_TIME = threading.Lock()


def new_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix=f"rec-grade-{os.getpid()}-")).resolve()
    (folder / "scratch").mkdir()
    (folder / "log").touch()
    return folder


def start_kernel(folder: Path, confined: bool) -> int:
    """Return the id of the new process, which is also that of its session and process group."""
    variables = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
    with _ONE_AT_A_TIME:
        launcher = _launcher(**variables)
        assert launcher.stdin and launcher.stdout
        print(json.dumps([str(folder), confined]), file=launcher.stdin, flush=True)
        if not (pid := launcher.stdout.readline().strip()):
            raise OSError("the program that starts the kernels has stopped.")
    (folder / "pid").write_text(pid)
    return int(pid)


@cache
def _launcher(**variables: str) -> "subprocess.Popen[str]":
    variables |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
    variables |= {"MPLBACKEND": "agg", "TQDM_DISABLE": "1", "PYDEVD_DISABLE_FILE_VALIDATION": "1"}
    variables["PIP_NO_INDEX"] = "1"  # so that `!pip install` fails at once, and does not wait
    launcher = subprocess.Popen(
        # -P keeps the present folder off the path: it may hold a student's pandas.py.
        [sys.executable, "-P", "-X", "utf8", "-m", "rec_workbook.grade.launcher"],
        env=variables | {_COMMAND_PID: str(os.getpid())},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    atexit.register(launcher.communicate)
    return launcher


def family(pid: int) -> set[psutil.Process]:
    """Return the processes of a kernel's session, which they stay in if their parent ends."""
    found = set()
    for other in psutil.pids():
        with contextlib.suppress(OSError, psutil.Error):
            if other == pid or (sys.platform != "win32" and os.getsid(other) == pid):
                found.add(psutil.Process(other))
    return found


def kill(pid: int) -> None:
    processes = family(pid)
    with contextlib.suppress(psutil.Error):  # only on Linux does the sandbox keep them together
        processes.update(psutil.Process(pid).children(recursive=True))
    with contextlib.suppress(OSError):
        if sys.platform != "win32":
            os.killpg(pid, signal.SIGKILL)
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def remove(folder: Path) -> None:
    if sys.platform != "win32":  # rmtree stops at a folder that is locked, or very deep
        subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True)
        subprocess.run(["rm", "-rf", folder], capture_output=True)
    shutil.rmtree(folder, ignore_errors=True)


def clear_up_after_killed_runs() -> None:
    for folder in Path(tempfile.gettempdir()).glob("rec-grade-*-*"):
        command = folder.name.split("-")[2]
        with contextlib.suppress(OSError, ValueError):
            is_mine = sys.platform == "win32" or folder.lstat().st_uid == os.getuid()
            if is_mine and not psutil.pid_exists(int(command)):
                for pid in (int(file.read_text()) for file in folder.glob("pid")):
                    # Another program may have been given that process id since.
                    if any(_started_by(process) == command for process in family(pid)):
                        kill(pid)
                remove(folder)


def _started_by(process: psutil.Process) -> str | None:
    return (process.as_dict(["environ"])["environ"] or {}).get(_COMMAND_PID)
