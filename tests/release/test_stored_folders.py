"""A folder that was stored with an earlier release opens, and is updated with its work in it."""

import ast
import shutil

import pytest

from rec_workbook import launch, places
from rec_workbook.cells import STUB_TAGS, call_in, tags
from rec_workbook.files import read_notebook
from rec_workbook.update import update

from ..notebooks.lessons import evaluate
from .stored import FORMAT_1, FORMAT_2


@pytest.fixture(scope="module", params=[FORMAT_1, FORMAT_2], ids=lambda path: path.name)
def stored(request):
    return request.param


@pytest.fixture(scope="module")
def updated(stored, tmp_path_factory):
    folder = shutil.copytree(stored, tmp_path_factory.mktemp("stored") / "mine")
    launch.main([str(folder), "--update"])
    return folder


def cells_in(folder):
    lessons = places.lessons_in(folder)
    return [cell for name in lessons for cell in read_notebook(folder / name).cells]


def is_homework(folder):
    solved = any("solution" in tags(cell) for cell in cells_in(folder))
    return not solved and not (folder / places.TEACHERS_GUIDE).exists()


def passed_checks(path):
    """Run a lesson's imports, functions and exercises, without its slow demonstrations."""
    names, passed = {}, set()
    for cell in read_notebook(path).cells:
        if cell.cell_type == "code" and tags(cell) & STUB_TAGS:
            value = evaluate(cell.source, names)
            if "check" in tags(cell) and value.passed:
                passed.add(call_in(cell.source))
        elif cell.cell_type == "code":
            for statement in ast.parse(cell.source).body:
                if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef):
                    evaluate(ast.unparse(statement), names)
    return passed


def test_it_opens_unchanged_and_gains_no_solutions(stored, tmp_path, contents):
    folder = shutil.copytree(stored, tmp_path / "mine")
    launch.main([str(folder), "--copy-only"])
    assert contents(stored).items() <= contents(folder).items()
    assert is_homework(folder) and (folder / "docs/reference.md").exists()


def test_an_update_backs_it_up_and_brings_every_cell(stored, updated, contents):
    now = contents(updated)
    for name, content in contents(stored).items():
        backups = [path.read_bytes() for path in updated.glob(f"backups/*/{name}")]
        assert content in [now.get(name), *backups]
    source = places.source_folder()
    for name in places.lessons_in(updated):
        ids = [c.id for c in read_notebook(source / name).cells if "solution" not in tags(c)]
        assert [cell.id for cell in read_notebook(updated / name).cells if cell.id in ids] == ids
    assert is_homework(updated)
    assert update(source, updated) == [f"{updated} is up to date."]
    assert contents(updated) == now


def test_an_update_keeps_every_note_and_answer(stored, updated):
    text = "\n".join(cell.source for cell in cells_in(updated))
    typed = [
        cell.source
        for cell in cells_in(stored)
        if cell.id == "my-note" or tags(cell) & {"exercise", "question"}
    ]
    assert [each for each in typed if text.count(each) < typed.count(each)] == []


# Lesson 08 needs the update first, as the changelog says.
@pytest.mark.parametrize("name", places.lessons_in(FORMAT_1)[:8])
def test_a_format_1_lesson_runs_and_its_answers_pass(name, monkeypatch, tmp_path):
    monkeypatch.delenv("REC_DATASET", raising=False)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    code = [cell for cell in read_notebook(FORMAT_1 / name).cells if cell.cell_type == "code"]
    shown = [(cell, evaluate(cell.source, namespace)) for cell in code]
    verdicts = [value for cell, value in shown if "check" in tags(cell)]
    assert verdicts and [verdict for verdict in verdicts if not verdict.passed] == []
