"""Keep a learner's own statements in force among those of a new release.

A program is a lesson's statements, in the order in which they run. `old` is the learner's program
from before the update, and `program` is the one that is being made.
"""

import ast
import copy
import pkgutil
import re
import textwrap
from collections.abc import Collection

from rec_workbook import cells
from rec_workbook.statements import Statement

Program = list[Statement]


def rename_clashes(old: Program, base: Program, new: Program) -> list[str]:
    """Rename the learner's variables whose names the release has begun to use. Return notes."""
    keys = {each.key for each in new}
    given = [each for each in old if not each.own or each.imports() or each.key in keys]
    clashes = (_defined(old) & _defined(new)) - _defined(base + given)
    notes = []
    for name in sorted(clashes):
        free = f"my_{name}"
        while free in _defined(old + new):
            free += "_"
        for each in old:
            each.rename(name, free)
        notes.append(f"your `{name}` is now `{free}`, because the lesson uses that name.")
    return notes


def merge_cell(old: Program, base: Program, new: Program, stubs: Collection[str]) -> Program:
    """Return a cell's new statements, with the learner's in place of those that they rewrote."""
    kept = {each.key for each in old if not each.own}
    deleted = {each.key for each in base} - kept
    merged = [each for each in new if each.defines or each.key not in deleted]
    waiting, place = [], 0
    for mine in old:
        others = (
            each for each in merged if not each.own and (not mine.own or each.key not in kept)
        )
        matches = [each for each in others if _stands_for(mine, each)]
        waiting += [mine] * mine.own
        if matches:
            first = merged.index(matches[0])
            if mine.own:
                was = next((each for each in base if _stands_for(mine, each)), None)
                if was and _is_demonstration(mine) and was.cell not in stubs:
                    mine.merge_words(was, matches[0])
                place -= sum(merged.index(each) < place for each in matches)
                merged = [each for each in merged if each not in matches]
            place = max(place, first)
            merged[place:place] = waiting
            place, waiting = place + len(waiting), []
    return merged + waiting


def put_in_force(program: Program, old: Program, new: Program) -> None:
    """See that the lesson neither undoes a learner's override, nor uses the name before it."""
    for mine in [each for each in old if each.own and each in program]:
        is_loop = mine.text.lstrip().startswith(("for ", "while "))
        at_home = _defined([each for each in new if each.cell == mine.cell])
        for name in sorted(mine.changes | (set() if is_loop else mine.defines - at_home)):
            given = [each for each in program if each is not mine and name in each.defines]
            if not given or not _overrides(mine, name, old):
                continue
            first, here = program.index(given[0]), program.index(mine)
            use = next((i for i, each in enumerate(program) if _uses(each, name)), len(program))
            if here < use and not here < first <= use:
                continue
            is_replaced = _stands_for(mine, given[0]) and not given[0].own
            if here > first or not is_replaced:
                program.remove(mine)
                place = program.index(given[0]) + 1
                while any(each.own and name in each.changes for each in program[place : place + 1]):
                    place += 1
                mine.cell = given[0].cell
                program.insert(place, mine)
            if is_replaced:
                program.remove(given[0])


def complete(program: Program, sources: list[Program], exercises: Collection[str]) -> list[str]:
    """Give each statement the definitions that it had in its source, and that are gone now.

    A statement that cannot run even so becomes a comment. Return notes on those.
    """
    done: Program = []
    notes = []
    for statement in program:
        source = next(each for each in sources if statement in each)
        needed = _needed(statement, source, done)
        if statement.own and (gone := _gone([*needed, statement], source, exercises)):
            notes.append(f"{cells.opening(statement.text)} is now a comment: {gone} is gone.")
            statement, needed = Statement(textwrap.indent(statement.text, "# "), statement.cell), []
        for each in needed:
            each.cell = statement.cell
        done += [*needed, statement]
    program[:] = done
    return notes


def unused(program: Program, old: Program) -> list[str]:
    """Return notes on the learner's variables that the lesson used to read, and no longer does."""
    written = {name for each in old if each.own for name in each.defines | each.changes}
    was_read, is_read = (
        {n for each in p for n in each.reads - each.changes} for p in (old, program)
    )
    names = sorted(written & was_read - is_read)
    return [f"the lesson no longer uses your `{name}`." for name in names]


def _defined(program: Program) -> set[str]:
    return {name for each in program for name in each.defines}


def _is_demonstration(statement: Statement) -> bool:
    """Whether it assigns a variable. A class, a function or a SETTING stays as it was written."""
    is_assignment = statement.tree and any(isinstance(n, ast.Assign) for n in statement.tree.body)
    return bool(is_assignment) and not any(name.isupper() for name in statement.defines)


def _uses(statement: Statement, name: str) -> bool:
    return not statement.own and name in statement.reads - statement.changes


def _stands_for(mine: Statement, theirs: Statement) -> bool:
    """Whether two statements are the same, define the same names, or check the same exercise."""
    if mine.key == theirs.key:
        return True
    if call := cells.call_in(theirs.text):
        return call == cells.call_in(mine.text)
    return bool(theirs.defines) and theirs.defines <= mine.defines and not theirs.imports()


def _overrides(mine: Statement, name: str, old: Program) -> bool:
    """Whether this statement gave `name` the value that the old lesson ran with throughout."""
    before, after = old[: old.index(mine)], old[old.index(mine) + 1 :]
    if name in _defined(after) or any(name in each.reads - each.changes for each in before):
        return False
    return name not in _defined(before) or any(_uses(each, name) for each in after)


def _needed(statement: Statement, source: Program, done: Program) -> Program:
    """Return copies of the earlier statements of `source` that define what `done` lacks."""
    known = _defined(done)
    missing, needed = statement.reads - known, Program()
    for earlier in reversed(source[: source.index(statement)]):
        if names := missing & (earlier.defines | earlier.changes):
            each = copy.copy(earlier)
            if imports := each.imports():
                each.rewrite("\n".join(ast.unparse(imports[name]) for name in sorted(names)))
            needed.insert(0, each)
            missing = (missing - each.defines) | (each.reads - known)
    return needed


def _gone(block: Program, source: Program, exercises: Collection[str]) -> str | None:
    """Return an exercise or a teaching helper that these statements use, and the release lacks."""
    imports = {name: node for each in source for name, node in each.imports().items()}
    for each in block:
        if (call := cells.call_in(each.text)) and call[1] in exercises:
            return f"the exercise {call[1]}"
        for name in sorted((each.reads | each.imports().keys()) & imports.keys()):
            node = imports[name]
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith("rec_helpers"):
                for attribute in ["", *re.findall(rf"(?<![\w.]){name}(\.\w+)", each.text)]:
                    try:
                        pkgutil.resolve_name(f"{node.module}.{node.names[0].name}{attribute}")
                    except (ImportError, AttributeError):
                        return f"`{name}{attribute}`"
    return None
