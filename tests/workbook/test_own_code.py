"""After an update a lesson runs, with the learner's own code in force. The lessons are invented."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from rec_workbook import places, statements
from rec_workbook.files import read_notebook
from rec_workbook.lesson import Lesson
from rec_workbook.merge import merge
from rec_workbook.originals import Original

OLD = {
    "imports": "import math\nfrom rec_helpers.teaching import check",
    "settings": "K = 10  # slots\nSEED = 1",
    "tuning": "options = {'small': 1, 'large': 2}\nbest = max(options, key=options.get)",
    "model": "class Model:\n    score = 'stock'",
    "models": "scores = {'Tuned': options[best], 'Mine': Model.score}",
    "result": "result = (K, scores)",
}
NEW = {
    "imports": "import json",
    "settings": "K = 20  # slots\n\n# A new one.\nREPEATS = False",
    "rules": "rules = {'k': K}",
    "model": "class Model:\n    score = 'new stock'\n\n\nMINE = {'Mine': Model.score}",
    "models": "SEED = 2\nscores = {'Tuned': 3} | MINE",
    "result": "result = (rules['k'], scores)\nseed = SEED",
}
STOCK = {"Tuned": 3, "Mine": "new stock"}


def notebook(sources):
    return new_notebook(cells=[new_code_cell(source, id=id) for id, source in sources.items()])


def updated(new=NEW, **edits):
    """Return the merged cells and the notes. A cell `after_model` is added after `model`."""
    mine = {}
    for id, source in OLD.items():
        mine[id] = edits.get(id, "{}").replace("{}", source)
        mine |= {name: text for name, text in edits.items() if name == f"after_{id}"}
    merged, notes = merge(Lesson(notebook(mine), Original.of("", notebook(OLD))), notebook(new))
    again, _ = merge(Lesson(merged, Original.of("", notebook(new))), notebook(new))
    assert again.cells == merged.cells
    return {cell.id: cell.source for cell in merged.cells}, " ".join(notes)


def run(sources):
    names = {}
    exec("\n".join(sources.values()), names)
    return names


MINE = "class Model:\n    score = 'mine'"
HELPER = "def helper():\n    return 'mine'\n\nclass Model:\n    score = helper()"


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({}, {"result": (20, STOCK)}),
        ({"settings": "K = 3\nSEED = 7"}, {"result": (3, STOCK), "seed": 7, "REPEATS": False}),
        ({"settings": "SEED = 7; K = SEED + 1"}, {"result": (8, STOCK), "seed": 7}),
        ({"settings": "SEED = 7\nK = SEED + 1"}, {"result": (8, STOCK), "seed": 7}),
        ({"after_tuning": "K = 4"}, {"result": (4, STOCK)}),
        ({"settings": "K = 3\nSEED = 1", "after_model": "K = 4"}, {"result": (4, STOCK)}),
        ({"after_result": "K = 4"}, {"result": (20, STOCK), "K": 4}),
        ({"model": MINE}, {"result": (20, STOCK | {"Mine": "mine"})}),
        ({"model": HELPER}, {"result": (20, STOCK | {"Mine": "mine"})}),
        ({"after_model": HELPER}, {"result": (20, STOCK | {"Mine": "mine"})}),
        ({"models": "{}\nscores['Two'] = math.floor(2.5)"}, {"result": (20, STOCK | {"Two": 2})}),
        ({"after_models": "scores.update(Two=2)"}, {"result": (20, STOCK | {"Two": 2})}),
        (
            {"models": "scores = {'Tuned': options[best], 'Two': 5}"},
            {"result": (20, {"Tuned": 2, "Two": 5})},
        ),
        ({"tuning": "{}\nkept = best * 2"}, {"kept": "largelarge", "result": (20, STOCK)}),
        (
            {"after_model": "rules = 'é'\nsaid = ['é', 'rules', rules]"},
            {"said": ["é", "rules", "é"], "result": (20, STOCK)},
        ),
        ({"after_imports": "def rules(): return 1", "after_result": "x = rules()"}, {"x": 1}),
    ],
)
def test_the_learners_code_is_in_force(edits, expected):
    names = run(updated(**edits)[0])
    assert {name: names[name] for name in expected} == expected


def test_a_cell_that_both_changed_reads_as_one():
    sources, notes = updated(settings="# Ours has three.\nK = 3\nSEED = 1")
    assert sources["settings"] == "# Ours has three.\nK = 3\n\n# A new one.\nREPEATS = False"
    assert "`# Ours has three.` has your code and the update's" in notes


def test_a_definition_that_the_learner_deleted_comes_back_only_if_it_is_needed():
    edits = {"model": "class Better: ...", "models": "scores = dict(Mine=Better)"}
    assert "class Model" not in "".join(updated(OLD, **edits)[0].values())
    assert run(updated(OLD | {"more": "also = Model.score"}, **edits)[0])["also"] == "stock"


def test_what_needs_a_helper_that_is_gone_becomes_a_comment():
    scratch = "from rec_helpers.teaching import plots\nchart = plots.gone()\nchart.show()\nx = 1"
    sources, notes = updated(after_result=scratch)
    assert run(sources)["x"] == 1
    assert "# chart = plots.gone()\n# chart.show()\n" in sources["after_result"]
    assert "`chart.show()` is now a comment: `plots.gone` is gone" in notes


@pytest.mark.parametrize(
    "source", ["%time x = K\n!ls\nmath.log??", "def f(:\n  K", "%%bash\nls -l .", ""]
)
def test_a_cell_that_is_not_plain_python_is_kept_as_it_is(source):
    assert updated(after_result=source)[0]["after_result"] == source


def test_every_real_cell_splits_into_statements_that_join_up_again():
    source = places.source_folder()
    for name in places.lessons_in(source):
        for cell in read_notebook(source / name).cells:
            if cell.cell_type == "code":
                parts = statements.split(cell.source, cell.id)
                assert "\n".join(each.text for each in parts) == cell.source
                assert all(each.tree for each in parts)


@pytest.mark.parametrize(
    ("mine", "expected"),
    [
        ("result = (K * 2, scores)  # doubled", "result = (K * 2, scores, SEED)  # doubled"),
        ("result = (K, scores)  # note", "result = (K, scores, SEED)  # note"),
        ("result = None", "result = None"),
    ],
)
def test_two_changes_to_one_statement_are_both_made_if_they_can_be(mine, expected):
    new = OLD | {"result": "result = (K, scores, SEED)"}
    assert updated(new, result=mine)[0]["result"] == expected


@pytest.mark.parametrize(
    ("edits", "new", "expected"),
    [
        (  # a variable that is built in two steps
            {"result": "result = [5]"},
            {"result": "result = [K]\nresult = result + [1]"},
            {"result": [5, 1]},
        ),
        (  # a name that the release also uses for something else
            {"result": "result = 5"},
            {"imports": "result = 'other'\nfirst = result.upper()"},
            {"first": "OTHER", "result": 5},
        ),
        (  # a change that the learner made after their own first use
            {"after_models": "n = len(scores)\nscores['Late'] = 1"},
            {"models": "scores = {'A': 1}\nfirst = len(scores)"},
            {"first": 1, "n": 1},
        ),
    ],
)
def test_the_releases_code_is_not_disturbed(edits, new, expected):
    names = run(updated(OLD | new, **edits)[0])
    assert {name: names[name] for name in expected} == expected


def test_a_variable_that_has_lost_its_effect_is_named():
    assert "no longer uses your `best`" in updated(after_tuning="best = 'small'")[1]
    assert "no longer uses" not in updated(settings="K = 3\nSEED = 1")[1]
