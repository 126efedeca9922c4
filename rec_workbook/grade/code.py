"""Read a notebook's code without running it: what each cell defines, needs and checks."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

ANYTHING = "*"  # what `from math import *` defines
MAX_CHARACTERS = 100_000  # reading is done outside the limits on time and memory

_TIMING = re.compile(r"\A\s*%%(time|capture)\b.*|^%time ", re.MULTILINE)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(eq=False)
class Cell:
    source: str  # as the student typed it
    python: str = ""  # the same, with IPython's own syntax translated
    error: str = ""  # a syntax error
    statements: list[ast.stmt] = field(default_factory=list)
    defines: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # as in scores.append(1) or scores[0] = 1
    reads: set[str] = field(default_factory=set)
    needs: set[str] = field(default_factory=set)  # what it reads before it has defined it


class Call(NamedTuple):
    """A call of `check` or `problem`. A value is `...` unless it is plain to read."""

    function: str
    exercise: str
    arguments: list[str]  # the code after the exercise's name
    values: list[Any]
    student: Any


def read_cell(source: str) -> Cell:
    cell = Cell(source)
    try:
        if len(source) > MAX_CHARACTERS:
            raise ValueError(f"the cell has more than {MAX_CHARACTERS:,} characters")
        with warnings.catch_warnings(action="ignore"):
            cell.python = TransformerManager().transform_cell(_TIMING.sub("", source))
            cell.statements = ast.parse(cell.python).body
            for statement in filter(is_work, cell.statements):
                _note_names(cell, statement)
    except (SyntaxError, ValueError, RuntimeError, MemoryError) as error:
        line = getattr(error, "lineno", None)
        where = f" in line {line}" if line else ""
        starts = re.findall(r"^ *def +(\w+)|^(\w+)\s*=", source, re.MULTILINE)
        return Cell(
            source,
            error=f"{type(error).__name__}{where}: {getattr(error, 'msg', error)}",
            defines={function or variable for function, variable in starts},
        )
    return cell


def is_work(statement: ast.stmt) -> bool:
    """Whether marking runs it. An untouched stub would only undo an answer in another cell."""
    match statement:
        case ast.Assign(value=ast.Constant(value=value)):
            return value is not ...
        case ast.FunctionDef(body=[ast.Return(value=ast.Constant(value=value))]):
            return value is not ...
        case ast.Expr(value=ast.Call(func=ast.Name(id="check" | "problem"))):
            return False
    return True


def calls(cells: list[Cell]) -> Iterator[Call]:
    """Yield each call that names an exercise. `answer = "b"` above it gives `answer` a value."""
    known: dict[str, Any] = {}

    def value(node: ast.expr | None) -> Any:
        if isinstance(node, ast.Name):
            return known.get(node.id, ...)
        return node.value if isinstance(node, ast.Constant) else ...

    for statement in (statement for cell in cells for statement in cell.statements):
        for node in ast.walk(statement):
            match node:
                case ast.Call(
                    func=ast.Name(id="check" | "problem" as name)
                    | ast.Attribute(attr="check" | "problem" as name),
                    args=[ast.Constant(value=str(exercise)), *rest],
                ):
                    ids = [each.value for each in node.keywords if each.arg == "student"]
                    ids += rest if name == "problem" else []
                    code, values = [*map(ast.unparse, rest)], [*map(value, rest)]
                    yield Call(name, exercise, code, values, value(ids[0]) if ids else ...)
        match statement:
            case ast.Assign(targets=[ast.Name(id=variable)]):
                known[variable] = value(statement.value)


def _note_names(cell: Cell, statement: ast.stmt) -> None:
    """Python's own table of symbols tells a global name from a function's local one."""
    table = symtable.symtable(ast.unparse(statement), "<cell>", "exec")
    symbols = table.get_symbols()
    read = {each.get_name() for each in symbols if each.is_referenced()} | _globals_inside(table)
    defined = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    changed: set[str] = set()
    for node in [] if isinstance(statement, _SCOPES) else ast.walk(statement):
        match node:
            case ast.alias(name="*"):
                defined.add(ANYTHING)
            case ast.AugAssign(target=ast.Name(id=name)):
                read.add(name)
            case ast.For(target=target) | ast.comprehension(target=target):
                read -= _names_in(target) - _names_in(node.iter)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                changed |= _owner(node)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
                changed |= _owner(owner)
    cell.needs |= read - cell.defines - (defined if isinstance(statement, _SCOPES) else set())
    cell.reads |= read
    cell.defines |= defined
    cell.changes |= changed


def _globals_inside(table: symtable.SymbolTable) -> set[str]:
    names = set()
    for inner in table.get_children():
        names |= {each.get_name() for each in inner.get_symbols() if each.is_global()}
        names |= _globals_inside(inner)
    return names


def _names_in(node: ast.expr) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _owner(node: ast.expr) -> set[str]:
    """Return {"scores"} for `scores["Ana"]`, and nothing for the result of a call."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
