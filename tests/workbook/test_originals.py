import os

import nbformat
import pytest

from rec_workbook import originals, places
from rec_workbook.files import read_notebook
from rec_workbook.originals import Original

from ..release.stored import FORMAT_1


def test_the_record_matches_the_lessons():
    source = places.source_folder()
    lessons = {name: read_notebook(source / name) for name in places.lessons_in(source)}
    recorded = originals.editions()["current"]
    stale = [
        name
        for name in {*lessons, *recorded}
        if name not in lessons or recorded.get(name) != Original.of(name, lessons[name])
    ]
    if stale and not os.environ.get("REC_STRICT_TESTS"):  # a learner's answers are no fault
        stale = [n for n in stale if n not in lessons or not originals.is_attempted(lessons[n])]
    assert sorted(stale) == [], "run: python -m rec_workbook.originals"


@pytest.mark.parametrize("name", places.lessons_in(FORMAT_1))
def test_only_the_note_and_answers_of_a_format_1_lesson_count_as_edits(name):
    notebook = read_notebook(FORMAT_1 / name)
    original = originals.original_of(notebook, "notebooks/renamed.ipynb")
    assert original == originals.editions()["1.0"][name]
    edited = [cell.id for cell in notebook.cells if not original.is_unedited(cell)]
    answers = [
        c.id for c in notebook.cells if {"exercise", "question"} & {*c.metadata.get("tags", ())}
    ]
    assert edited == ["my-note", *answers]


def test_a_lesson_with_a_verdict_is_not_recorded(checkout):
    before = originals.RECORD.read_bytes()
    notebook = read_notebook(checkout / places.FIRST_LESSON)
    notebook.cells[3].outputs = [nbformat.v4.new_output("stream", text="✓ Correct.")]
    nbformat.write(notebook, checkout / places.FIRST_LESSON)
    with pytest.raises(ValueError, match="00_start_here.ipynb has answers typed in it"):
        originals.renew(checkout)
    assert originals.RECORD.read_bytes() == before
