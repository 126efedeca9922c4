"""How a command ends when it cannot finish: with a message, and never a traceback."""

import contextlib
import errno
import io
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def exit_on_error(command: str, remedy: str = "") -> Iterator[None]:
    """Exit with a message on Ctrl+C, a ValueError or an OSError. It also works as a decorator.

    `remedy` is added when the system refuses a file for any reason but a full disk.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows takes few characters
            stream.reconfigure(errors="backslashreplace")
    try:
        yield
    except KeyboardInterrupt:
        print(f"{command}: stopped. No file is left half written.", file=sys.stderr)
        sys.exit(130)
    except ValueError as error:
        sys.exit(f"{command}: {error}")
    except OSError as error:
        if error.errno is None:
            sys.exit(f"{command}: {error}")
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            remedy = "Make room, and run the command again."
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"{command}: {where}{error.strerror}. {remedy}".rstrip())
