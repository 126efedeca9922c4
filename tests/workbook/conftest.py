import base64
import io

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from rec_workbook import originals, places


def invented_lessons():
    png = io.BytesIO()
    Image.new("RGB", (4, 4), "teal").save(png, "png")
    picture = new_output(
        "display_data",
        {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": "K = 5"},
        metadata={"image/png": {"alt": 'Hits for "<b>$5 & $10</b>"'}},
    )
    first = [
        new_markdown_cell(
            "# Start here ★\n\n[Next](01_next.ipynb#Going-on), [terms](../docs/reference.md"
            "#the-glossary), [the guide](../docs/teaching.md), [`README`](../README.md), "
            "[elsewhere](https://example.org/page.md), `table[0](1.5)`."
        ),
        new_code_cell("panel()", outputs=[picture]),
        new_code_cell("answer = ...", metadata={"tags": ["exercise"]}),
        new_code_cell('check("big", answer)', metadata={"tags": ["check"]}),
        new_markdown_cell("<details>Think big.</details>", metadata={"tags": ["hint"]}),
        new_markdown_cell("<details>It is forty-two.</details>", metadata={"tags": ["solution"]}),
    ]
    second = [new_markdown_cell("# Next\n\n## Going on\n\n$$\\frac{hits}{K}$$\n\nfor $K < 5$.")]
    return {"00_start_here": first, "01_next": second}


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """An invented checkout that the commands take for theirs, run from an empty folder."""
    root = (tmp_path / "checkout").resolve()
    for folder in ("notebooks/.ipynb_checkpoints", "docs/.ipynb_checkpoints", "docs/images"):
        (root / folder).mkdir(parents=True)
    for name, cells in invented_lessons().items():
        nbformat.write(new_notebook(cells=cells), root / "notebooks" / f"{name}.ipynb")
    texts = {
        "README.md": "# Read me",
        "docs/reference.md": "# Reference\n\n## The glossary\n\n![A dot](images/dot.svg)\n\n"
        "[Start](../notebooks/00_start_here.ipynb), [teachers](teaching.md#plans).",
        "docs/teaching.md": "# Teaching\n\n## Plans\n\nThe exit answer is forty-two.",
        "docs/images/dot.svg": "<svg/>",
        "docs/.ipynb_checkpoints/teaching-checkpoint.md": "forty-two",
    }
    for name, text in texts.items():
        (root / name).write_text(text, encoding="utf-8")
    monkeypatch.setattr(places, "PACKAGE", root / "rec_workbook")
    monkeypatch.setattr(originals, "RECORD", root / "originals.json")
    originals.RECORD.write_text("{}")
    originals.renew(root)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    return root


@pytest.fixture
def contents():
    """A function that returns every file under a folder, by relative path."""

    def read(folder):
        files = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    return read
