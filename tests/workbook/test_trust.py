"""Which cells Jupyter trusts. tests/browser/ shows that sliders then last through a reload."""

import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from rec_workbook import copies, originals, places
from rec_workbook.files import read_notebook
from rec_workbook.trust import LessonNotary

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def would_be_signed():
    """A function that opens and saves a notebook as Jupyter does."""
    notary = LessonNotary(db_file=":memory:", secret=b"for tests")

    def open_and_save(notebook):
        notary.mark_cells(notebook, notary.check_signature(notebook))
        return notary.check_cells(notebook)

    return open_and_save


def test_every_lesson_is_trusted_as_shipped_and_as_homework(would_be_signed):
    source = places.source_folder()
    shipped = {name: read_notebook(source / name) for name in places.lessons_in(source)}
    homework = copies.read_workbook(source, solutions=False).notebooks
    stale = [name for name in shipped if not would_be_signed(shipped[name])]
    if stale and not os.environ.get("REC_STRICT_TESTS"):
        pytest.skip("a lesson has been run and saved since tools/refresh.py recorded it")
    assert stale == []
    assert [name for name in homework if not would_be_signed(homework[name])] == []


def script_in_an_output(cells):
    cells[1].outputs[0].data["text/html"] = SCRIPT


def another_output(cells):
    cells[1].outputs.append(new_output("display_data", {"text/html": SCRIPT}))


def other_metadata(cells):
    cells[1].outputs[0].metadata["text/html"] = {"isolated": True}


def other_code(cells):
    cells[1].source += "\nprint('mine')"


def a_cell_that_says_it_is_trusted(cells):
    output = new_output("display_data", {"text/html": SCRIPT})
    cells.append(new_code_cell("panel()", outputs=[output], metadata={"trusted": True}))


@pytest.mark.parametrize(
    "change",
    [
        script_in_an_output,
        another_output,
        other_metadata,
        other_code,
        a_cell_that_says_it_is_trusted,
    ],
)
def test_a_changed_lesson_is_not_trusted_even_in_the_checkout(checkout, would_be_signed, change):
    path = checkout / places.FIRST_LESSON
    assert would_be_signed(read_notebook(path))
    notebook = read_notebook(path)
    change(notebook.cells)
    originals.Original.of(places.FIRST_LESSON, notebook).stamp(notebook)
    nbformat.write(notebook, path)
    assert not would_be_signed(read_notebook(path))
