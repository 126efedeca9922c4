"""A code cell as a list of statements, each with the names that it reads and writes."""

import ast
import difflib
import re
from dataclasses import dataclass, field

from rec_workbook import cells

_IPYTHON_LINE = re.compile(r"^([ \t]*)([%!?]\S.*|[\w.]+\?+)$", re.MULTILINE)
_WORD = re.compile(r"""\s*(?:"[^"\n]*"|#.*|[\w.]+|.)""")
_DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_SCOPE = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass(eq=False)
class Statement:
    """A top-level statement, or the comments before one."""

    text: str
    cell: str  # the id of the cell that holds it
    own: bool = False  # whether the learner wrote or changed it
    tree: ast.Module | None = field(init=False)  # None if it is not valid Python
    reads: set[str] = field(init=False)
    defines: set[str] = field(init=False)  # as in `models = {}`
    changes: set[str] = field(init=False)  # as in `models["Mine"] = ...`

    def __post_init__(self) -> None:
        self.tree = _parse(self.text)
        guess: tuple[set[str], ...] = set(), set(cells.defined_names(self.text)), set()
        self.reads, self.defines, self.changes = _names(self.tree) if self.tree else guess
        # The key is the same however the code is laid out.
        code = ast.dump(self.tree) if self.tree and self.tree.body else self.text.strip()
        self.key = (code, *re.findall(r"#.*\S|^[%!?].*|.*\?$", self.text, re.MULTILINE))

    def rewrite(self, text: str) -> None:
        self.text = text
        self.__post_init__()

    def imports(self) -> dict[str, ast.Import | ast.ImportFrom]:
        """Return, for each name that this imports, a statement that imports nothing else."""
        match self.tree and self.tree.body:
            case [ast.Import(names)]:
                return {_bound(name): ast.Import([name]) for name in names}
            case [ast.ImportFrom(module, names, level)]:
                return {_bound(name): ast.ImportFrom(module, [name], level) for name in names}
        return {}

    def merge_words(self, base: "Statement", new: "Statement") -> None:
        """Take on the changes from `base` to `new`, unless they touch words that this changed."""
        words, *versions = (_WORD.findall(each.text.strip()) for each in (base, new, self))
        diffs = (difflib.SequenceMatcher(None, words, each, False) for each in versions)
        edits = dict.fromkeys(
            (start, end, "".join(version[a:b]))
            for version, diff in zip(versions, diffs, strict=True)
            for kind, start, end, a, b in diff.get_opcodes()
            if kind != "equal"
        )
        text, done = "", 0
        for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
            if start < done:
                return
            text, done = text + "".join(words[done:start]) + replacement, end
        if _parse(text := text + "".join(words[done:])):
            self.rewrite(text)

    def rename(self, old: str, new: str) -> None:
        if not self.tree or old not in self.reads | self.defines:
            return
        lines = self.text.encode().split(b"\n")  # the tree counts columns in bytes
        nodes = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name | ast.arg))
        found = [n for n in nodes if old == (n.id if isinstance(n, ast.Name) else n.arg)]
        for row, start in sorted(((n.lineno - 1, n.col_offset) for n in found), reverse=True):
            line = lines[row]
            lines[row] = line[:start] + line[start:].replace(old.encode(), new.encode(), 1)
        self.rewrite(re.sub(rf"(?m)^(def|class) {old}\b", rf"\1 {new}", b"\n".join(lines).decode()))


def split(source: str, cell: str) -> list[Statement]:
    """Return the statements that make up `source`, when their texts are joined by new lines."""
    lines, tree = source.split("\n"), _parse(source)
    cuts, end = {0, len(lines)}, 0
    for node in tree.body if tree else ():
        start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) - 1
        if start >= end:  # otherwise it follows a semicolon
            comments = [row + 1 for row in range(end, start) if lines[row].strip()]
            cuts |= {end, *comments[-1:]}
        end = node.end_lineno or end
    if end and "".join(lines[end:]).strip():
        cuts.add(end)
    rows = sorted(cuts)
    return [Statement("\n".join(lines[a:b]), cell) for a, b in zip(rows, rows[1:], strict=False)]


def _parse(source: str) -> ast.Module | None:
    for code in (source, _IPYTHON_LINE.sub(r"\1pass", source)):
        try:
            return ast.parse(code)
        except (SyntaxError, ValueError):
            continue
    return None


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _names(node: ast.AST) -> tuple[set[str], set[str], set[str]]:
    """Return the global names that a piece of code reads, defines and changes."""
    parts = [_names(child) for child in ast.iter_child_nodes(node)]
    reads, defines, changes = (set[str]().union(*(part[i] for part in parts)) for i in range(3))
    match node:
        case ast.Name(name, ast.Load()):
            reads.add(name)
        case ast.Name(name) | ast.arg(name):
            defines.add(name)
        case ast.alias():
            defines.add(_bound(node))
        case ast.Assign([ast.Name(name)]) if name in reads:
            return reads, defines - {name}, changes | {name}
        case ast.AugAssign(ast.Name(name)):
            return reads | {name}, defines - {name}, changes | {name}
        case (
            ast.Subscript(ast.Name(name), ctx=ast.Store() | ast.Del())
            | ast.Attribute(ast.Name(name), ctx=ast.Store())
            | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "update" | "append" | "pop" | "fit")))
        ):
            changes.add(name)
        case ast.Module([_, _, *_]):  # statements on one line
            reads -= parts[0][1] - parts[0][0]
        case ast.For(target):
            reads -= _names(target)[1]
    if isinstance(node, _DEFINITION | _SCOPE):
        return reads - defines, {node.name} if isinstance(node, _DEFINITION) else set(), set()
    return reads, defines, changes
