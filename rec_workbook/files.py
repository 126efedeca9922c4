"""How the commands read notebooks, and write files without losing anything."""

import secrets
import shutil
import warnings
from pathlib import Path

import nbformat
from nbformat import NotebookNode


def write_whole(path: Path, content: bytes) -> None:
    """Write or replace a file, whole or not at all. Missing folders are made."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(4)}.part")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def read_notebook(path: Path) -> NotebookNode:
    """Return a valid notebook, or raise a ValueError that names the file."""
    content = path.read_bytes()
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        if notebook.nbformat_minor < 5:  # from before cells had ids. Colab keeps them in metadata
            notebook.nbformat_minor = 5
            for cell in notebook.cells:
                if "id" in cell.metadata:
                    cell.setdefault("id", cell.metadata.id)
        with warnings.catch_warnings(action="ignore"):  # about the cell ids that it mends
            notebook = nbformat.validator.normalize(notebook, relax_add_props=True)[1]
        nbformat.validate(notebook, relax_add_props=True)
    except Exception:  # nbformat's errors have no common base
        raise ValueError(
            f"{path} is not a readable notebook. Restore it, or move it away."
        ) from None
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """Return a notebook as Jupyter saves it."""
    return (nbformat.writes(notebook) + "\n").encode()
