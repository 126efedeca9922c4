import errno
import json
from pathlib import Path

import nbformat
import pytest

from rec_workbook import files
from rec_workbook.errors import exit_on_error


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_write_that_fails_half_way_leaves_what_was_there(tmp_path, monkeypatch, failure):
    def write_half(path, content):
        path.write_text("ha")
        raise failure

    (tmp_path / "old").write_bytes(b"my work")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    for name in ("old", "new"):
        with pytest.raises(type(failure)):
            files.write_whole(tmp_path / name, b"half")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old": b"my work"}


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "private"
    path.touch(0o600)
    before = path.stat().st_mode
    files.write_whole(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", before)


@pytest.mark.parametrize(
    "content",
    [b"", b"<<<<<<< HEAD", b"[]", b"\xff\xff", b'{"cells": [1], "nbformat": 4, "metadata": {}}'],
)
def test_a_damaged_notebook_is_named(tmp_path, content):
    (tmp_path / "mine.ipynb").write_bytes(content)
    with pytest.raises(ValueError, match="mine.ipynb is not a readable notebook"):
        files.read_notebook(tmp_path / "mine.ipynb")


def test_a_notebook_that_another_editor_saved_is_read(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("'★'")])
    notebook.cells[0].pop("id")
    (tmp_path / "mine.ipynb").write_text(json.dumps(notebook), encoding="utf-8-sig")
    assert files.read_notebook(tmp_path / "mine.ipynb").cells[0].source == "'★'"


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (ValueError("no such lesson."), "rec: no such lesson."),
        (FileExistsError("in the way."), "rec: in the way."),
        (OSError(errno.EACCES, "Denied", "a.txt"), "rec: a.txt: Denied. Go elsewhere."),
        (OSError(errno.ENOSPC, "Full"), "rec: Full. Make room, and run the command again."),
    ],
)
def test_an_error_ends_with_its_message(error, message):
    with pytest.raises(SystemExit) as ending, exit_on_error("rec", "Go elsewhere."):
        raise error
    assert ending.value.code == message


def test_ctrl_c_ends_with_one_line(capsys):
    with pytest.raises(SystemExit, match="130"), exit_on_error("rec"):
        raise KeyboardInterrupt
    assert capsys.readouterr().err == "rec: stopped. No file is left half written.\n"
