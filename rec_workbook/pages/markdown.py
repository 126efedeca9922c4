"""Markdown and code as HTML."""

import re

from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer

from rec_workbook.pages.formulas import formula_html


class MathMLRenderer(IPythonRenderer):
    """Writes formulas as MathML, which browsers draw with no script and no network."""

    def block_code(self, code: str, info: str | None = None) -> str:
        return str(code_html(code, info))

    def inline_math(self, body: str) -> str:
        return formula_html(body, block=False)

    def block_math(self, body: str) -> str:
        return formula_html(body, block=True)

    def latex_environment(self, name: str, body: str) -> str:
        return formula_html(rf"\begin{{{name}}}{body}\end{{{name}}}", block=True)


def markdown_html(source: str, attachments: dict[str, dict[str, str]] | None = None) -> Markup:
    renderer = MathMLRenderer(escape=False, attachments=attachments)
    return Markup(MarkdownWithMath(renderer=renderer).render(source))


def code_html(source: str, language: str | None = "python") -> Markup:
    """Colour code, with each line in a box of its own that may wrap after a bracket or a dot."""
    lexer = PythonLexer() if language == "python" else TextLexer()
    html = highlight(source, lexer, HtmlFormatter(linespans="line"))
    html = re.sub(r'<span id="line-\d+">((?:<span class="w">)?)( *)', _indented, html)
    return Markup(re.sub(r"(?<=[(\[.]</span>)", "<wbr>", html))


def _indented(line: re.Match[str]) -> str:
    return f'<span class="line" style="--indent: {min(len(line[2]), 16) + 3}ch">{line[1]}{line[2]}'
