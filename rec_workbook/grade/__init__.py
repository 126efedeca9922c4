"""The rec-grade command: from a class's notebooks to a sheet of marks.

`submissions` lists the notebooks, `code` reads their cells, and `editions` tells the lesson.
`answers` picks the cells to run, `runner` runs them, `marks` scores, and `reports` writes.
"""

from rec_workbook.grade.command import main

__all__ = ["main"]
