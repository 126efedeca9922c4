"""Read what a folder or a zip holds. A zip is read in place, and never unpacked to disk."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import nbformat
from nbformat import NotebookNode

from rec_workbook.grade.platforms import Authors, authors_listed_in, hand_in_of

MAX_ZIP_MB = 1000  # when unpacked, with any zips inside it
MAX_ZIP_FILES = 20_000
MAX_FILE_MB = 50
MAX_CELLS = 1000
NOT_A_NOTEBOOK = "The file is not a notebook. Ask for the .ipynb file."

_LITTER = re.compile(
    r"(^|/)(\.ipynb_checkpoints/|\.venv/|\.git/|__MACOSX/|\._|\.DS_Store$|Thumbs\.db$)"
)
File = tuple[str, int, Callable[[], IO[bytes]]]  # its name, its size, and how to open it


class Submission(NamedTuple):
    file: str
    cells: list[NotebookNode]
    fault: str = ""  # why it cannot be marked
    authors: Authors = ()


def find(path: Path, ignore: Collection[Path] = ()) -> tuple[list[Submission], list[str]]:
    """Return what gets a row, and the other files of hand-ins that have one already."""
    found = []
    listed: dict[str, Authors] = {}
    for name, content in _contents(path, ignore):
        name = unicodedata.normalize("NFC", name)
        if isinstance(content, ValueError):
            found.append(Submission(name, [], str(content)))
        elif more := authors_listed_in(name, content):
            listed |= more
        else:
            found.append(read_submission(name, content))
    if all(each.fault == NOT_A_NOTEBOOK for each in found):
        raise ValueError(f"{path} holds no notebooks.")
    rows, extras, seen = [], [], set()
    for each in sorted(found, key=lambda each: (each.fault == NOT_A_NOTEBOOK, each.file)):
        hand_in, authors = hand_in_of(each.file, listed)
        if each.fault == NOT_A_NOTEBOOK and hand_in and hand_in in seen:
            extras.append(each.file)
        else:
            rows.append(each._replace(authors=authors))
        seen.add(hand_in)
    rows += [Submission(key, [], "No file came.", listed[key]) for key in listed.keys() - seen]
    return sorted(rows, key=lambda row: row.file), extras


def read_submission(name: str, content: bytes) -> Submission:
    """Validation is left out: a fault in an output or in the metadata should cost no marks."""
    try:
        cells = [
            NotebookNode(cell_type=str(cell.cell_type), source="".join(cell.source), metadata={})
            for cell in nbformat.convert(nbformat.reader.reads(content), 4).cells
        ]
        "".join(cell.source for cell in cells).encode()  # fails on half of a character
    except Exception:  # nbformat's errors have no common base
        damaged = ".ipynb" in name.rpartition("/")[2].lower()
        fault = "The file is not a readable notebook." if damaged else NOT_A_NOTEBOOK
        return Submission(name, [], fault)
    if len(cells) > MAX_CELLS:
        return Submission(name, [], f"It has more than {MAX_CELLS:,} cells.")
    return Submission(name, cells)


def _contents(path: Path, ignore: Collection[Path]) -> Iterator[tuple[str, bytes | ValueError]]:
    """Yield each file's name and content, or why it has none. A student's zip is opened too."""
    sizes: list[int] = []  # of all that the zips say that they hold. No more than that is read
    if path.is_dir():
        paths = (each for each in path.rglob("*") if each.is_file())
        paths = (each for each in paths if not {each.resolve(), each.parent.resolve()} & {*ignore})
        files = [_file(each, each.relative_to(path).as_posix()) for each in paths]
    elif not path.is_file():
        raise ValueError(f"there is no folder or zip at {path}.")
    elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        files = _members(path, "", sizes)
    else:
        files = [_file(path, path.name)]
    inner = set()
    for name, size, opener in files:  # the list grows by what students' zips hold
        try:
            if _LITTER.search(name):
                continue
            content = _read(size, opener)
            if name.lower().endswith(".zip") and name not in inner:
                members = _members(io.BytesIO(content), f"{name}/", sizes)
                inner |= {member[0] for member in members}
                files += members
                if any(not _LITTER.search(member[0]) for member in members):
                    continue
            yield name, content
        except ValueError as error:
            yield name, ValueError(str(error)[0].upper() + str(error)[1:])


def _file(path: Path, name: str) -> File:
    return name, path.stat().st_size, lambda: path.open("rb")


def _members(source: Path | IO[bytes], prefix: str, sizes: list[int]) -> list[File]:
    try:
        try:  # macOS and `zip -r` write names as UTF-8, and do not say so
            archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
        except UnicodeError:
            archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise ValueError(
            "this is not a readable zip. Download it again, or unpack it and pass the folder."
        ) from None
    more = [member.file_size for member in archive.infolist()]
    if sum(sizes + more) > MAX_ZIP_MB * 10**6 or len(sizes + more) > MAX_ZIP_FILES:
        raise ValueError(
            f"the zip holds more than {MAX_ZIP_MB:,} MB or {MAX_ZIP_FILES:,} files. If you trust "
            "it, unpack it and pass the folder."
        )
    sizes += more
    names = {member: prefix + member.filename.replace("\\", "/") for member in archive.infolist()}
    return [
        (name, member.file_size, partial(_open_member, archive, member))
        for member, name in names.items()
        if not name.endswith("/")
    ]


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Python unpacks the rarer methods with no limit on size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed by an unusual method; unpack the zip, and pass the folder")
    if member.flag_bits & 1:
        raise ValueError("it needs a password; unpack the zip, and pass the folder")
    return archive.open(member)


def _read(size: int, opener: Callable[[], IO[bytes]]) -> bytes:
    if size > MAX_FILE_MB * 10**6:
        raise ValueError(f"The file is larger than {MAX_FILE_MB} MB.")
    try:
        with opener() as file:
            return file.read(size)
    except Exception as error:  # a damaged zip fails in many ways
        raise ValueError(f"The file cannot be read: {error}.") from None
