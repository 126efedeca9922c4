"""Lines that hand a learner's code to lesson 08, whose variables have changed since release 1.1."""

import itertools
import re

from rec_workbook.statements import Statement

LESSON = "notebooks/08_your_own_data.ipynb"
_OWN_MINE = 'MY_MODELS["Mine"] = models["Mine"]'
_OWN_SPLIT = """from dataclasses import replace
own_split = {"splits": [(train, test)], "tuning": (tune_train, validation)}
plan = replace(plan, **own_split, reasons=["The split is your own."])"""
_ONE_SPLIT = """from dataclasses import replace
why = "Only the last split is tested, because a model of yours was made from `train`."
plan = replace(plan, splits=plan.splits[-1:], reasons=[*plan.reasons, why])"""


def migrate(program: list[Statement], old: list[Statement]) -> None:
    """Add them to the merged `program`, and to `old` after the variables that they need."""
    early = list(itertools.takewhile(lambda each: "result" not in each.defines, old))
    own = [each for each in early if each.own and each in program]
    defined = {name for each in early for name in each.defines}

    def add(lines: str, after: list[Statement]) -> None:
        if after:
            added = Statement(lines, after[-1].cell, own=True)
            program.insert(program.index(after[-1]) + 1, added)
            needed = [each for each in early if each is after[-1] or each.defines & added.reads]
            old.insert(old.index(needed[-1]) + 1, added)

    def writing(*names: str) -> list[Statement]:
        return [each for each in own if {*names} & (each.defines | each.changes)]

    if "MY_MODELS" not in defined:
        add(_OWN_MINE, [s for s in writing("models") if re.search(r"""Mine["'](:|\] =)""", s.text)])
    if "plan" not in defined:
        from_train = {"train"}  # lists or a fitted model would leak into the other splits
        for each in own:
            if each.reads & from_train and 'if train["rating"]' not in each.text:
                from_train |= each.defines | each.changes
        if splitting := writing("splitters", "train", "test", "tune_train", "validation"):
            add(_OWN_SPLIT, splitting)
        else:
            add(_ONE_SPLIT, writing(*from_train & {"models", "MY_MODELS"}))
