"""Folders as learners stored them with earlier releases. They are never edited.

Each is a homework copy that the release's own command made. Every answer and one note were typed
in, and then the outputs and the docs were removed to keep it small. Format 2 has the student id
below. Its lesson 00 was begun in release 1.0 and then updated, which made its backups/.
"""

from pathlib import Path

FORMAT_1 = Path(__file__).with_name("format_1")  # release 1.0
FORMAT_2 = Path(__file__).with_name("format_2")  # release 1.1
STUDENT = "ab1234"
