"""Formulas as MathML that fits a narrow page.

Chromium never breaks a line of MathML. So a formula is cut into pieces, which wrap like words.
"""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

SIGNS = set("=≈<>≤≥∝+−±×")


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


def _pieces(nodes: list[Element]) -> list[list[Element]]:
    """Cut a row before each relation or operator that is outside brackets."""
    pieces: list[list[Element]] = [[]]
    depth, in_bars = 0, False
    for node in nodes:
        if node.text in SIGNS and depth == 0 and not in_bars and pieces[-1]:
            node.set("form", "infix")
            pieces.append([])
        in_bars ^= node.text == "|"
        depth += (node.text in ("(", "[", "{")) - (node.text in (")", "]", "}"))
        pieces[-1].append(node)
    return pieces


def _math(nodes: list[Element], block: bool) -> str:
    math = Element("math", displaystyle=str(block).lower())
    math.extend(nodes)
    return tostring(math, encoding="unicode", short_empty_elements=False)
