"""A Jupyter server extension that trusts each cell which is exactly as the workbook ships it.

Jupyter signs a notebook on saving only if all its outputs are trusted, and shows no widget in an
unsigned one. Without this, the saved pictures further down a half-run lesson would cost it its
sliders on the next reload. rec_helpers/jupyter/ holds the setting that loads it.
"""

from typing import Any

from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from rec_workbook import cells, originals


class LessonNotary(NotebookNotary):
    def mark_cells(self, nb: NotebookNode, trusted: bool) -> None:
        super().mark_cells(nb, trusted)
        # The record decides, and not the lessons' files, which anyone may have changed.
        shipped = originals.shipped_digests()
        for cell in nb.cells:
            if cell.cell_type == "code" and cells.digest(cell) in shipped:
                cell.metadata["trusted"] = True


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.notary = LessonNotary(parent=server.contents_manager)
