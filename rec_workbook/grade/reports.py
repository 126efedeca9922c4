"""The sheet of marks, and each student's page of feedback."""

import csv
import io
import re

import jinja2
import mistune

from rec_workbook.grade.marks import Marks, score
from rec_workbook.hyperlinks import without_dead_links

COLUMNS = [
    "file",
    "lesson",
    "score",
    "out_of",
    "note",
    "student",
    "questions_right",
    "questions_out_of",
    "name",
]

# What a spreadsheet would run as a formula, or turn into another number or a date.
_NOT_TAKEN_AS_TEXT = re.compile(r"\s*[=+\-@].*|0\d+|\d{12,}|\d+([e.,:/-]\d+)+", re.DOTALL)

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True
)
_MARKDOWN = mistune.create_markdown(escape=True, plugins=["table"])


def sheet(rows: list[Marks]) -> bytes:
    """Return a CSV. Its byte order mark lets Excel read names with accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for marks in rows:
        exercises, questions = (  # a file that was not marked has no score, which is not 0
            (score(answers), len(answers)) if marks.lesson else ("", "")
            for answers in (marks.exercises, marks.questions)
        )
        names = "; ".join(author.name for author in marks.submission.authors)
        texts = marks.submission.file, " ".join(marks.notes), marks.student
        file, note, student, name = map(_as_text, (*texts, names))
        writer.writerow([file, marks.lesson, *exercises, note, student, *questions, name])
    return text.getvalue().encode("utf-8-sig", errors="replace")


def page(marks: Marks) -> bytes:
    """Return one student's feedback. It has no script, and says nothing of anyone else."""
    template = _TEMPLATES.get_template("feedback.html")
    return template.render(marks=marks, score=score, markdown=_markdown).encode(errors="replace")


def _markdown(text: str) -> str:
    return str(_MARKDOWN(without_dead_links(text, "", ())))


def page_names(files: list[str]) -> list[str]:
    """Name a page after each file: all different, in one folder, and allowed on any system."""
    names, taken = [], set()
    for file in files:
        stem = re.sub(r"[^\w-]+", "_", re.sub(r"\.ipynb$", "", file)).strip("_-") or "notebook"
        name = stem = stem.encode()[:200].decode(errors="ignore")
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}_{copy}"
        taken.add(name.casefold())
        names.append(f"{name}.html")
    return names


def _as_text(value: str) -> str:
    return f"'{value}" if _NOT_TAKEN_AS_TEXT.fullmatch(value) else value
