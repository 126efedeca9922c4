"""What a folder of lessons holds, and what kind of copy it is."""

from collections.abc import Collection
from pathlib import Path

from rec_workbook import cells, originals, places
from rec_workbook.files import read_notebook, write_whole
from rec_workbook.lesson import Lesson

# The notebooks say what their copy is. These files say it too, for when the notebooks are deleted.
HOMEWORK_MARK, LESSONS_MARK = ".no-solutions", ".lessons"
GIT_ATTRIBUTES = "notebooks/.gitattributes"
NO_LINE_MERGES = b"""\
# A merge by lines can damage a notebook, so git keeps one side whole. A hub that defines
# rec-lesson, as docs/hosting.md shows, merges by cells instead.
*.ipynb merge=binary rec-lesson
"""


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.saved = {name: (path / name).read_bytes() for name in places.notebooks_in(path)}
        self.lessons: dict[str, Lesson] = {}  # by file name, without the learner's other notebooks
        self.unreadable: list[str] = []
        for name in self.saved:
            try:
                notebook = read_notebook(path / name)
            except ValueError:
                self.unreadable.append(name)
                continue
            if original := originals.original_of(notebook, name):
                self.lessons[name] = Lesson(notebook, original)

    def renamed(self) -> set[str]:
        """Return the lessons that are here only under another name."""
        return {each.original.lesson for each in self.lessons.values()} - self.saved.keys()

    def is_homework(self) -> bool:
        if (self.path / HOMEWORK_MARK).exists():
            return True
        damaged = [name for name in self.unreadable if places.number_of(name) is not None]
        if damaged and not self.lessons and not (self.path / LESSONS_MARK).exists():
            raise ValueError(f"{self.path / damaged[0]} is not a readable notebook. Restore it.")
        all_cells = [cell for each in self.lessons.values() for cell in each.notebook.cells]
        has_guide = (self.path / places.TEACHERS_GUIDE).exists()
        is_solved = has_guide or any("solution" in cells.tags(cell) for cell in all_cells)
        return bool(all_cells) and not is_solved

    def limit(self, more: Collection[int] | None = None) -> set[int]:
        """Return the lessons that it is limited to once `more` are added, or none for no limit."""
        limits = [each.original.limit for each in self.lessons.values()]
        numbers = {number for each in limits for number in each or ()} | set(more or ())
        if (mark := self.path / LESSONS_MARK).exists():
            try:
                return numbers | places.parse_numbers(mark.read_text("utf-8-sig"))
            except ValueError as error:
                raise ValueError(f"{mark}: {error}") from None
        if None in limits and len(limits) < 7:  # release 1.1's do not say, and it had 13 lessons
            present = (places.number_of(each.original.lesson) for each in self.lessons.values())
            return numbers | {number for number in present if number is not None}
        return numbers if all(limits) else set()

    def mark(self, *, homework: bool = False, limit: Collection[int] = ()) -> None:
        if homework and not (self.path / HOMEWORK_MARK).exists():
            text = b"rec-workbook adds no solutions to this folder.\n"
            write_whole(self.path / HOMEWORK_MARK, text)
        if limit:
            write_whole(self.path / LESSONS_MARK, f"{','.join(map(str, sorted(limit)))}\n".encode())
        if not (self.path / GIT_ATTRIBUTES).exists():
            write_whole(self.path / GIT_ATTRIBUTES, NO_LINE_MERGES)
