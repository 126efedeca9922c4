"""What a lesson's cell is, told from its tags and its text."""

import hashlib
import json
import re

from nbformat import NotebookNode

from rec_workbook.hyperlinks import without_dead_links

# These hold a learner's answers or what comes of them. A homework copy puts them back as they were.
STUB_TAGS = {"exercise", "check", "problem", "lab-run", "conclusion"}
STUDENT_LINE = re.compile(r"^STUDENT\s*=[ \t]*(?P<id>\"[^\"\n]*\"|'[^'\n]*'|[^\s#]*)", re.MULTILINE)
CALL = re.compile(r"^\s*(?P<function>check|problem)\(\s*[\"'](?P<name>\w+)[\"']", re.MULTILINE)
# Not parsed as Python, because half-finished answers often are not.
_DEFINITION = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+(?: *, *\w+)*) *=(?!=))", re.MULTILINE)


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def fingerprint(cell: NotebookNode) -> str:
    """Return a short hash of the text, less what differs between unedited copies."""
    if cell.cell_type == "markdown":
        text = without_dead_links(cell.source, "", ())
    else:
        text = "" if "colab" in tags(cell) else without_student(cell.source)
    return hashlib.sha256("\n".join(text.strip().splitlines()).encode()).hexdigest()[:8]


def digest(cell: NotebookNode) -> str:
    """Return a hash of a code cell's text and outputs, too long for anyone to forge."""
    shown = [
        {key: part for key, part in output.items() if key not in ("execution_count", "output_type")}
        for output in cell.outputs
    ]
    content = json.dumps([cell.source, shown], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:32]


def without_student(source: str) -> str:
    return STUDENT_LINE.sub('STUDENT = ""', source)


def defined_names(source: str) -> list[str]:
    """Return the functions, classes and variables that code defines at its top level."""
    found = (name or names for name, names in _DEFINITION.findall(source))
    return list(dict.fromkeys(name.strip() for names in found for name in names.split(",")))


def call_in(source: str) -> tuple[str, ...] | None:
    """Return ("check", "recall") for a cell that checks that exercise, and likewise a problem."""
    call = CALL.search(source)
    return call.groups() if call else None


def clear(cell: NotebookNode) -> None:
    if cell.cell_type == "code":
        cell.outputs, cell.execution_count = [], None


def opening(source: str) -> str:
    """Return a cell's first line, by which a message names it."""
    line = next(iter(source.strip().splitlines()), "")
    return f"`{line[:50]}{'…' * (len(line) > 50)}`"
