"""One cell as HTML, with its saved outputs."""

import base64
import re
from html import escape

from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import PythonLexer, TextLexer

from rec_workbook import cells
from rec_workbook.pages.formulas import formula_html

WIDGET = "application/vnd.jupyter.widget-view+json"


class MathMLRenderer(IPythonRenderer):
    """Writes formulas as MathML, which browsers draw with no script and no network."""

    def block_code(self, code: str, info: str | None = None) -> str:
        return _code(code, PythonLexer() if info == "python" else TextLexer())

    def inline_math(self, body: str) -> str:
        return formula_html(body, block=False)

    def block_math(self, body: str) -> str:
        return formula_html(body, block=True)

    def latex_environment(self, name: str, body: str) -> str:
        return formula_html(rf"\begin{{{name}}}{body}\end{{{name}}}", block=True)


def cell_html(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        html = _markdown(cell.source, cell.get("attachments"))
    elif cell.cell_type == "code":
        html = _code(cell.source, PythonLexer())
        shown = filter(None, map(_output, cell.outputs))
        html += "".join(f'<div class="output">{each}</div>' for each in shown)
    else:
        html = _text(cell.source)
    classes = [cell.cell_type, *(f"celltag_{tag}" for tag in sorted(cells.tags(cell)))]
    return f'<div class="{escape(" ".join(classes))}">{html}</div>\n'


def _code(source: str, lexer: Lexer) -> str:
    """Colour code, and let a line wrap after a bracket or a dot, further in than it began."""
    lines = []
    for line in highlight(source, lexer, HtmlFormatter(nowrap=True)).splitlines(keepends=True):
        text = re.sub("<[^>]*>", "", line)
        indent = min(len(text) - len(text.lstrip(" ")), 16)
        line = re.sub(r"(?<=[(\[.]</span>)", "<wbr>", line)
        lines.append(f'<span class="line" style="--indent: {indent + 3}ch">{line}</span>')
    return f'<div class="highlight"><pre>{"".join(lines)}</pre></div>'


def _output(output: NotebookNode) -> str:
    if output.output_type == "stream":
        return _text(output.text)
    if output.output_type == "error":
        return _text(f"{output.ename}: {output.evalue}")
    data = output.data
    if data.get("text/plain", "").startswith("○"):  # "Not attempted yet" tells a reader nothing
        return ""
    if "text/html" in data:
        return data["text/html"]
    for kind in ("image/png", "image/jpeg", "image/gif", "image/svg+xml"):
        if kind in data:
            code = base64.b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
            alt = output.metadata.get(kind, {}).get("alt", data.get("text/plain", ""))
            return f'<img alt="{escape(alt)}" src="data:{kind};base64,{escape(code.strip())}">'
    if markdown := data.get("text/markdown"):
        return _markdown(markdown)
    # A widget needs a kernel. A panel's saved picture is its next output.
    return "" if WIDGET in data else _text(data.get("text/plain", ""))


def _text(text: str) -> str:
    return f"<pre>{escape(strip_ansi(text).rstrip())}</pre>" if text.strip() else ""


def _markdown(source: str, attachments: dict[str, dict[str, str]] | None = None) -> str:
    renderer = MathMLRenderer(escape=False, attachments=attachments)
    return MarkdownWithMath(renderer=renderer).render(source)
