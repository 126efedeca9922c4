"""Find the notebooks in a folder or a zip. A zip is read in place, and never unpacked to disk."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

MAX_ZIP_MB = 1000  # when unpacked, with any zips inside it
MAX_ZIP_FILES = 20_000
MAX_NOTEBOOK_MB = 50

# Browsers and mail programs sometimes add an ending of their own.
_NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)
_LITTER = re.compile(r"(^|/)(\.ipynb_checkpoints/|\.venv/|\.git/|__MACOSX/|\._|\.DS_Store$)")


class Submission(NamedTuple):
    name: str
    read: Callable[[], bytes]  # a ValueError says why it cannot be read


@dataclass
class HandedIn:
    notebooks: list[Submission] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)


def find(path: Path) -> HandedIn:
    """List what a folder, a zip or one notebook holds. A student's own zip is opened too."""
    found = HandedIn()
    if path.is_dir():
        for file in path.rglob("*"):
            if file.is_file():
                name = file.relative_to(path).as_posix()
                _add(found, name, file.stat().st_size, partial(_open_file, file), _Allowance())
    elif not path.is_file():
        raise ValueError(f"there is no folder or zip at {path}.")
    elif _NOTEBOOK.search(path.name):
        _add(found, path.name, path.stat().st_size, partial(_open_file, path), None)
    else:
        _check_size(path.stat().st_size, 1)
        try:
            archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
            raise ValueError(
                f"{path} is not a readable zip. Download it again, or unpack it and pass the "
                "folder."
            ) from None
        _add_members(found, archive, "", _Allowance(), open_zips=True)
    if not found.notebooks:
        raise ValueError(f"{path} holds no notebooks: no file's name ends in .ipynb.")
    found.notebooks.sort(key=lambda notebook: notebook.name)
    return found


def _check_size(size: int, files: int) -> None:
    if size > MAX_ZIP_MB * 10**6 or files > MAX_ZIP_FILES:
        raise ValueError(
            f"the zip holds more than {MAX_ZIP_MB:,} MB or {MAX_ZIP_FILES:,} files. If you trust "
            "it, unpack it and pass the folder."
        )


class _Allowance:
    """Adds up what a zip, and the zips in it, say that they hold. No more than that is read."""

    size = files = 0

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        size = self.size + sum(member.file_size for member in members)
        _check_size(size, self.files + len(members))
        self.size, self.files = size, self.files + len(members)


def _add_members(
    found: HandedIn, archive: zipfile.ZipFile, prefix: str, allowance: _Allowance, open_zips: bool
) -> None:
    allowance.spend(archive.infolist())
    for member in archive.infolist():
        name = prefix + member.filename.replace("\\", "/")
        if not name.endswith("/"):
            opener = partial(_open_member, archive, member)
            _add(found, name, member.file_size, opener, allowance if open_zips else None)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Python unpacks the rarer methods with no limit on size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed by an unusual method; unpack the zip, and pass the folder")
    if member.flag_bits & 1:
        raise ValueError("it needs a password; unpack the zip, and pass the folder")
    return archive.open(member)


def _add(
    found: HandedIn, name: str, size: int, opener: Callable[[], IO[bytes]], zips: _Allowance | None
) -> None:
    """Add one file. `zips` is what it may hold if it is a zip, or None to leave a zip closed."""
    if _LITTER.search(name):
        return
    read = partial(_read, size, opener)
    if _NOTEBOOK.search(name):
        found.notebooks.append(Submission(name, read))
    elif zips and name.lower().endswith(".zip"):
        try:
            archive = zipfile.ZipFile(io.BytesIO(read()))
            _add_members(found, archive, f"{name}/", zips, open_zips=False)
        except (ValueError, zipfile.BadZipFile, NotImplementedError) as error:
            reason = f"This zip was not opened: {str(error).rstrip('.')}."
            found.notebooks.append(Submission(name, partial(_refuse, reason)))
    else:
        found.other_files.append(name)


def _read(size: int, opener: Callable[[], IO[bytes]]) -> bytes:
    if size > MAX_NOTEBOOK_MB * 10**6:
        raise ValueError(f"The file is larger than {MAX_NOTEBOOK_MB} MB.")
    try:
        with opener() as file:
            return file.read(size)
    except Exception as error:  # a damaged zip fails in many ways
        raise ValueError(f"The file cannot be read: {error}.") from None


def _refuse(reason: str) -> bytes:
    raise ValueError(reason)
