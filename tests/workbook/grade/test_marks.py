"""What a notebook earns, as students really hand it in."""

import json
import random

import nbformat
import psutil
import pytest
from nbformat.v4 import new_notebook, new_output

from rec_workbook import cells
from rec_workbook.grade import marks, runner
from rec_workbook.grade.answers import Work
from rec_workbook.grade.runner import Limits
from rec_workbook.grade.submissions import Submission

from .students import (
    LESSONS,
    ROOT,
    answer_cell,
    answered,
    check_cell,
    count,
    saved,
    solved,
    unsolved,
    with_cells,
    with_id,
)

LESSON_02 = {"cutoff_by_hand", "precision", "recall", "mean_recall"}
PRECISION = "def precision(recommended, relevant, k):\n"
RIGHT_PRECISION = PRECISION + "    return len(set(recommended[:k]) & relevant) / k"
FOR_AB12 = "my_precision = 3 / 3\nmy_recall = 3 / 7"  # test_checker.py shows that id's problem


def mark(notebook, seconds=120, megabytes=2000, ids=None):
    content = notebook if isinstance(notebook, bytes) else saved(notebook)
    handed_in = [Submission("Untitled (3).ipynb", lambda: content)]
    return marks.mark_class(handed_in, Limits(seconds, megabytes), 1, ids)[0]


def earned(result):
    return {name for name, each in result.exercises.items() if each.verdict.passed}


def statuses(results):
    return [each.verdict.status for each in results.values()]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_lesson_earns_all_when_solved_and_nothing_when_not(path):
    for make, status in ((solved, "right"), (unsolved, "waiting")):
        notebook = make(int(path.name[:2]))
        result = mark(notebook)
        assert (result.lesson, result.notes) == (path.stem, [])
        assert statuses(result.exercises) == [status] * count(notebook, "exercise")
        assert statuses(result.questions) == [status] * count(notebook, "question")


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/release/format_1/notebooks/*")), ids=lambda path: path.stem
)
def test_a_notebook_from_the_release_is_marked_out_of_what_it_had(path):
    notebook, result = nbformat.read(path, as_version=4), mark(path.read_bytes())
    assert result.lesson == path.stem and result.notes == ["Made from release 1.0."]
    assert statuses(result.exercises) == ["right"] * count(notebook, "exercise")
    assert statuses(result.questions) == ["right"] * count(notebook, "question")


def test_deleting_an_exercise_does_not_lower_what_it_is_marked_out_of():
    notebook = solved(6)
    for cell in (answer_cell(notebook, "auc"), check_cell(notebook, "auc")):
        notebook.cells.remove(cell)
    result = mark(notebook)
    assert result.exercises.keys() - earned(result) == {"auc"}


def test_saved_outputs_edited_checks_and_a_redefined_check_earn_nothing():
    notebook = unsolved(2)
    for cell in notebook.cells:
        if "check" in cells.tags(cell):
            cell.outputs = [new_output("display_data", {"text/plain": "✓ Correct."})]
    check_cell(notebook, "recall").source = 'print("✓ Correct.")'
    check_cell(notebook, "cutoff_by_hand").source = 'check("cutoff_by_hand", 0.6, 0.375)'
    own_check = (
        "from rec_helpers import teaching\n"
        "from rec_helpers.teaching.exercises.verdict import Verdict\n"
        "check = teaching.check = teaching.exercises.check = lambda *_: Verdict('right', '')\n"
    )
    result = mark(answered(notebook, precision=own_check + PRECISION + "    return 0.5"))
    assert earned(result) == set() and len(result.exercises) == 4
    assert "its check passes 0.6, 0.375" in " ".join(result.notes)


def test_the_helper_earns_nothing():
    result = mark(answered(solved(2), precision="precision = rh.precision_at_k"))
    assert earned(result) == LESSON_02 - {"precision"}


@pytest.mark.parametrize("at", [0, None], ids=["at the top", "at the end"])
def test_answers_in_new_cells_count_beside_untouched_stubs(at):
    answers = [cell.source for cell in solved(3).cells if "exercise" in cells.tags(cell)]
    result = mark(with_cells(unsolved(3), *answers, at=at))
    assert set(statuses(result.exercises)) == {"right"}


def test_one_cell_may_hold_every_answer_or_half_of_one():
    notebook = answered(unsolved(2), cutoff_by_hand="my_precision = 0.6\nmy_recall = ...")
    functions = [answer_cell(solved(2), name).source for name in ("recall", "mean_recall")]
    with_cells(notebook, "\n".join([RIGHT_PRECISION, *functions]), "my_recall = 3 / 8")
    assert earned(mark(notebook)) == LESSON_02


@pytest.mark.parametrize("number", [3, 5])
def test_cells_may_come_in_any_order(number):
    notebook = solved(number)
    random.Random(0).shuffle(notebook.cells)
    assert set(statuses(mark(notebook).exercises)) == {"right"}


def test_a_later_use_of_the_name_does_not_undo_an_answer():
    assert earned(mark(with_cells(solved(2), "precision = 0.6", "my_recall = 1"))) == LESSON_02


def test_an_answer_may_build_on_the_students_own_cells():
    notebook = with_cells(
        answered(
            unsolved(2),
            precision=PRECISION + "    return fsum(hits(recommended, relevant)[:k]) / k",
            cutoff_by_hand="my_precision, my_recall = [sum(found) / n for n in sizes.values()]",
        ),
        "from math import *",
        "def hits(items, liked):\n    return [item in liked for item in items]",
        "found, sizes = [], {'slots': 5}",
        "for song in 'ABCDE':\n    found.append(song in 'BCEG')",
        "sizes['likes'] = 8",
        at=0,
    )
    assert earned(mark(notebook)) == {"precision", "cutoff_by_hand"}


def test_a_notebook_saved_by_colab():
    notebook = answered(solved(2), precision=f"%%time\n!echo hello\n{RIGHT_PRECISION}")
    answer = answer_cell(notebook, "recall")
    answer.source = f"from google.colab import drive\n%matplotlib inline\n{answer.source}"
    content = {
        "nbformat": 4,
        "nbformat_minor": 0,
        "metadata": {"colab": {"provenance": []}, "widgets": {"application/x": {}}},
        "cells": [
            {
                "cell_type": cell.cell_type,
                "source": cell.source.splitlines(keepends=True),
                "metadata": {"id": f"Qx{number}", "outputId": "0f3a"},
                "outputs": [{"output_type": "stream", "text": ["hi"], "metadata": {}}],
            }
            for number, cell in enumerate(notebook.cells)
        ],
    }
    result = mark(json.dumps(content).encode("utf-8-sig"))
    assert earned(result) == LESSON_02 and result.notes == []


def test_a_notebook_of_answers_alone_is_recognised():
    answers = [cell.source for cell in solved(2).cells if "exercise" in cells.tags(cell)]
    result = mark(with_cells(new_notebook(), *answers))
    assert result.lesson.startswith("02") and earned(result) == LESSON_02


def test_only_the_cells_that_an_answer_needs_are_run(tmp_path):
    notebook = solved(5)
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type == "code":
            cell.source += f"\nopen({str(tmp_path / str(number))!r}, 'w').close()"
    assert set(statuses(mark(notebook).exercises)) == {"right"}
    ran = [notebook.cells[int(path.name)] for path in tmp_path.iterdir()]
    others = [cell.source for cell in ran if "exercise" not in cells.tags(cell)]
    assert len(others) == 2 and sum("def by_user" in source for source in others) == 1


def test_a_demonstration_that_an_answer_needs_is_run_with_time_of_its_own():
    uses_the_ratings = f"{RIGHT_PRECISION} * (len(ratings) > 0)\nprint(len(train))"
    notebook = answered(unsolved(2), precision=uses_the_ratings)
    assert earned(mark(notebook)) == {"precision"}
    work = Work(notebook.cells)
    assert work.demonstrations(work.tries("precision")[0].program) == 1
    assert work.demonstrations(work.tries("mean_recall")[0].program) == 0


@pytest.mark.parametrize(
    "source, limits, note",
    [
        (PRECISION + "return 1 +", {}, "Error in line 2"),
        (PRECISION + "    while True: pass", {}, "never ended"),
        (f"{RIGHT_PRECISION}\nwhile True: pass", {"seconds": 8}, "more than 8 seconds"),
        (PRECISION + "    import os; os._exit(1)", {}, "killed the kernel"),
        ("precision = float(input())", {}, "EOFError"),
        (
            f"import time\nheap = b'x' * 600_000_000\ntime.sleep(100)\n{RIGHT_PRECISION}",
            {"megabytes": 500},
            "more than 500 MB",
        ),
    ],
    ids=["syntax", "loop in a function", "loop in a cell", "death", "input", "memory"],
)
def test_trouble_costs_that_exercise_alone(source, limits, note):
    result = mark(answered(solved(2), precision=source), **limits)
    assert earned(result) == LESSON_02 - {"precision"}
    assert len(result.notes) == 1 and "precision: " in result.notes[0] and note in result.notes[0]


@pytest.mark.parametrize(
    "dcg", ["def dcg(gains, k)\n    return 0", "def dcg(gains, k):\n    raise SystemExit"]
)
def test_a_fault_is_not_charged_again_to_an_answer_that_calls_it(dcg):
    result = mark(answered(solved(3), dcg=dcg))
    assert result.exercises.keys() - earned(result) == {"dcg"}
    assert "in place of yours" in result.exercises["ndcg"].verdict.message


def test_a_broken_cell_of_imports_costs_nothing():
    notebook = solved(3)
    next(cell for cell in notebook.cells if "import numpy" in cell.source).source += "\nimport"
    assert set(statuses(mark(notebook).exercises)) == {"right"}


@pytest.mark.parametrize("method", dict.fromkeys([runner.START_METHOD, "spawn"]))
def test_each_notebook_has_a_process_and_a_folder_that_end_with_it(method, monkeypatch, tmp_path):
    monkeypatch.setattr(runner, "START_METHOD", method)
    monkeypatch.chdir(tmp_path)
    log = tmp_path / "log.json"
    source = (
        "import json, os, subprocess, sys\n"
        "open('left behind.txt', 'w').close()\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)'])\n"
        f"json.dump([os.getcwd(), os.getpid(), child.pid], open({str(log)!r}, 'w'))\n"
    )
    assert earned(mark(answered(unsolved(2), precision=source + RIGHT_PRECISION))) == {"precision"}
    folder, *pids = json.loads(log.read_text())
    assert list(tmp_path.iterdir()) == [log] and not (tmp_path / folder).exists()
    assert all(map(has_ended, pids))


def has_ended(pid):
    try:
        process = psutil.Process(pid)
        for _ in range(300):
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
            psutil.wait_procs([process], 0.1)
    except psutil.NoSuchProcess:
        return True
    return False


def test_by_hand_work_is_marked_on_the_students_own_numbers():
    own = mark(with_id(answered(solved(2), cutoff_by_hand=FOR_AB12), " AB12"))
    assert own.student == "ab12" and earned(own) == LESSON_02
    assert earned(mark(with_id(solved(2), "ab12"))) == LESSON_02 - {"cutoff_by_hand"}


def test_with_a_class_list_by_hand_work_needs_an_id_on_it():
    own = with_id(answered(solved(2), cutoff_by_hand=FOR_AB12), "ab12")
    assert earned(mark(own, ids={"ab12"})) == LESSON_02
    for notebook, note in ((own, "not on the class list"), (solved(2), "no id")):
        result = mark(notebook, ids={"cd34"})
        assert earned(result) == LESSON_02 - {"cutoff_by_hand"} and note in result.notes[0]


def test_a_question_counts_the_last_letter_even_in_a_variable():
    notebook = with_cells(
        unsolved(2),
        'check("larger_k", "c")\ncheck("larger_k", "a")',
        'mine = "A"\ncheck("two_likes", mine)',
    )
    assert statuses(mark(notebook).questions) == ["wrong", "right"]


@pytest.mark.parametrize(
    "content, note",
    [
        (b"", "not a readable notebook"),
        (b"[1, 2]", "not a readable notebook"),
        (b"%PDF-1.7 \xff\xfe", "not a readable notebook"),
        (b'{"nbformat": 4, "metadata": {}, "cells": [{"source": 1}]}', "not a readable notebook"),
        (saved(with_cells(new_notebook(), "def mae(a, p): ...")), "not one of the workbook's"),
    ],
    ids=["empty", "other JSON", "PDF", "bad cell", "other notebook"],
)
def test_a_file_that_cannot_be_marked_gets_a_note(content, note):
    result = mark(content)
    assert not result.lesson and note in result.notes[0]
