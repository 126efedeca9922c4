"""The sheet of marks, and each student's page of feedback."""

import csv
import io
import re
from html import escape

from rec_workbook.grade.marks import Marks, Result

COLUMNS = [
    "file",
    "lesson",
    "score",
    "out_of",
    "note",
    "student",
    "questions_right",
    "questions_out_of",
]

# What a spreadsheet would run as a formula, or turn into another number or a date.
_NOT_TAKEN_AS_TEXT = re.compile(r"\s*[=+\-@].*|0\d+|\d{12,}|\d+([e.,:/-]\d+)+", re.DOTALL)

_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Feedback on {file}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em }}
body, pre {{ overflow-wrap: anywhere }}
pre {{ white-space: pre-wrap; font-size: 14px }}
body > pre {{ background: #f4f4f4; padding: 8px 12px }}
</style>
{body}
</html>
"""


def sheet(rows: list[Marks]) -> bytes:
    """Return a CSV. Its byte order mark lets Excel read names with accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for marks in rows:
        blank = ("", "")  # a file that was not marked has no score, which is not a score of 0
        exercises = tally(marks.exercises) if marks.lesson else blank
        questions = tally(marks.questions) if marks.lesson else blank
        file, note, student = map(_as_text, (marks.file, " ".join(marks.notes), marks.student))
        writer.writerow([file, marks.lesson, *exercises, note, student, *questions])
    return text.getvalue().encode("utf-8-sig", errors="replace")


def tally(results: dict[str, Result]) -> tuple[int, int]:
    return sum(result.verdict.passed for result in results.values()), len(results)


def page(marks: Marks) -> bytes:
    """Return one student's feedback. It has no script, and says nothing of anyone else."""
    parts = [f"<h1>Feedback on {escape(marks.lesson.replace('_', ' ') or 'your file')}</h1>"]
    student = f", with the id {escape(marks.student)}" if marks.student else ""
    parts.append(f"<p>{escape(marks.file)}{student}</p>")
    if not marks.lesson:
        parts.append(f"<p>{escape(' '.join(marks.notes))}</p>")
    for title, results in (("Exercises", marks.exercises), ("Questions", marks.questions)):
        if results:
            parts.append("<h2>{}: {} of {}</h2>".format(title, *tally(results)))
        for name, result in results.items():
            parts.append(f"<h3>{name}</h3>")
            parts += [f"<p>{escape(result.problem)}</p>"] if result.problem else []
            parts += [f"<pre>{escape(result.code)}</pre>"] if result.code else []
            parts.append(result.verdict._repr_html_())
    return _PAGE.format(file=escape(marks.file), body="\n".join(parts)).encode(errors="replace")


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
