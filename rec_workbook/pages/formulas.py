"""Formulas as MathML that fits a narrow page.

Chromium never breaks a line of MathML. So a formula is cut into pieces, which wrap like words, and
a piece that is still too wide is drawn smaller.
"""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

RELATIONS = set("=≈<>≤≥∝")
OPERATORS = set("+−±×")
LINE_EMS = 18  # what a phone shows at full size


def formula_html(latex: str, *, block: bool) -> str:
    known = latex.strip().replace("{aligned}", "{align*}")  # latex2mathml has only the second
    try:
        formula = convert_to_element(known, display="block" if block else "inline")
    except Exception:  # latex2mathml's errors have no common base
        raise ValueError(
            f"cannot read the formula {latex!r}. Mend it, or write a dollar sign as \\$."
        ) from None
    for node in formula.iter():
        node.text = node.text and html.unescape(node.text)  # symbols come as character references
        if node.tag == "mtext":  # \% keeps its backslash
            node.text = re.sub(r"\\([%$&#_])", r"\1", node.text or "")
        if node.text == "±":  # comes as a letter, with no space around it
            node.tag = "mo"

    equations = [
        "".join(_math(piece, block) for piece in _pieces(each)) for each in _apart(formula)
    ]
    if not block:
        return " ".join(equations)
    return f'<span class="formula">{"".join(f"<span>{each}</span>" for each in equations)}</span>'


def _apart(formula: Element) -> list[list[Element]]:
    r"""Return the equations that \quad or \qquad sets side by side."""
    equations: list[list[Element]] = [[]]
    for node in formula[0]:
        if node.tag == "mspace" and node.get("width") in ("1em", "2em"):
            equations.append([])
        else:
            equations[-1].append(node)
    return [each for each in equations if each]


def _pieces(nodes: list[Element], signs: set[str] = RELATIONS) -> list[list[Element]]:
    """Cut a row that is too long before its relations, and then before its other operators."""
    if sum(map(_width, nodes)) <= LINE_EMS:
        return [nodes]
    pieces: list[list[Element]] = [[]]
    depth = 0
    for node in nodes:
        if node.text in signs and depth == 0 and pieces[-1]:
            node.set("form", "infix")
            pieces.append([])
        depth += (node.text in ("(", "[", "{")) - (node.text in (")", "]", "}"))
        pieces[-1].append(node)
    if signs == OPERATORS:
        return pieces
    return [part for piece in pieces for part in _pieces(piece, OPERATORS)]


def _math(nodes: list[Element], block: bool) -> str:
    math = Element("math", displaystyle=str(block).lower())
    math.extend(nodes)
    math.set("style", f"--ems: {_width(math):.1f}")
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _width(node: Element) -> float:
    """Estimate a width in ems, generously enough for the widest of the usual maths fonts."""
    widths = [_width(child) for child in node]
    if node.tag in ("mfrac", "munder", "mover", "munderover", "mtable"):
        return max(widths, default=0) + 0.2
    if node.tag in ("msub", "msup", "msubsup"):
        return widths[0] + 0.75 * max(widths[1:], default=0)
    letters = sum(0.8 if letter.isupper() else 0.58 for letter in node.text or "")
    margins = {"mo": 0.7, "msqrt": 1.2, "mroot": 1.2, "mtd": 0.8, "mspace": 0.3}
    return sum(widths) + letters + margins.get(node.tag, 0)
