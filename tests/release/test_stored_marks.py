"""A folder that was stored with an earlier release is marked, as it is and after an update."""

import shutil

import pytest

from rec_workbook import launch, places
from rec_workbook.cells import call_in
from rec_workbook.files import read_notebook

from ..workbook.grade.students import mark_all, without_demonstrations
from .stored import FORMAT_1, FORMAT_2, STUDENT


def checks_in(notebook):
    calls = [call_in(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    return {call[1] for call in calls if call}


def lessons_in(folder):
    return {name: read_notebook(folder / name) for name in places.lessons_in(folder)}


@pytest.mark.parametrize("update", [False, True], ids=["as it is", "updated"])
@pytest.mark.parametrize("stored", [FORMAT_1, FORMAT_2], ids=lambda path: path.name)
def test_it_is_marked_out_of_its_own_exercises(stored, update, tmp_path):
    answered = set().union(*map(checks_in, lessons_in(stored).values()))
    folder = shutil.copytree(stored, tmp_path / "mine")
    if update:
        launch.main([str(folder), "--update"])
    lessons = lessons_in(folder)
    sheet = mark_all(map(without_demonstrations, lessons.values()))
    earned = set()
    for (name, notebook), marks in zip(lessons.items(), sheet, strict=True):
        answers = marks.exercises | marks.questions
        assert f"notebooks/{marks.lesson}.ipynb" == name and answers.keys() == checks_in(notebook)
        passed = {exercise for exercise, answer in answers.items() if answer.verdict.passed}
        assert passed == answers.keys() & answered
        earned |= passed
        assert all(answer.wording for answer in answers.values())
        assert all(note.startswith("Made from release") and not update for note in marks.notes)
    assert earned == answered, "an answer was lost, perhaps to an exercise that is retired"
    assert {marks.student for marks in sheet} - {""} == ({STUDENT} if stored == FORMAT_2 else set())
    assert update or stored == FORMAT_2 or sheet[0].notes == ["Made from release 1.0."]
