"""Tables that fit a narrow page: a wide one shrinks a little, and then turns into cards."""

import math
import re

from bs4 import Tag

SMALLEST = 0.72  # the type that a table may shrink to, in rem
_CARDS = """
@container (width < LIMITrem) {
  TABLE, TABLE :is(caption, tbody, tr) { display: block; font-size: 0.9rem; }
  TABLE thead { display: none; }
  TABLE tr { padding: 0.4rem 0; }
  TABLE [data-label] { display: flex; gap: 0.6rem; padding: 0.1rem 0; text-align: left !important; }
  TABLE [data-label] > div { flex: 1; container-type: inline-size; }
  TABLE [data-label]::before { content: attr(data-label); width: 34%; color: #555; }
  TABLE [data-label]:first-child > div { font-weight: bold; }
  TABLE [data-label]:has(math) { flex-direction: column; gap: 0; }
  TABLE [data-label=""]::before, TABLE [data-label]:has(> :empty) { display: none; }
}"""


def fit(table: Tag) -> str:
    """Give a table its width, and each cell its column's label. Return the style that it needs."""
    head = _grid(table.select("thead > tr"))
    body = _grid([row for row in table.select("tr") if not row.find_parent("thead")])
    ems = 0.0
    for column in range(max(map(len, head + body), default=0)):
        headings, own = ([row[column] for row in part if column in row] for part in (head, body))
        words = dict.fromkeys(cell.get_text().strip() for cell in headings)
        for cell in own:
            cell["data-label"] = " ".join(filter(None, words))
        ems += 0.8 + max(map(_narrowest, headings + own), default=0)
    for cell in table.select("[data-label]"):  # one box, to stand beside the label
        content = Tag(name="div")
        content.extend(list(cell.contents))
        cell.append(content)
    limit = str(math.ceil(ems * SMALLEST))
    table["style"] = f"--ems: {ems:.1f}; {table.get('style', '')}"
    table["data-cards-below"] = limit
    return _CARDS.replace("TABLE", f'table[data-cards-below="{limit}"]').replace("LIMIT", limit)


def _narrowest(cell: Tag) -> float:
    """Estimate the ems that a cell needs in a wide font: its longest word, or more for prose."""
    text = " ".join(part for part in cell.find_all(string=True) if not part.find_parent("math"))
    words = [sum(map(_letter_width, word)) for word in re.split("[ \n]", text)]
    formulas = [
        float(str(each["style"]).split()[-1]) for each in cell.select("math[style^='--ems']")
    ]
    is_bold = cell.name == "th" or cell.select_one("b, strong, code")
    return max([*words, *formulas, min(len(text) / 8, 12)]) * (1.12 if is_bold else 1)


def _letter_width(letter: str) -> float:
    if letter in "iljtfr.,:;[]()'\N{NO-BREAK SPACE}":
        return 0.4
    return 1.0 if letter in "mwMW@%" or not letter.isascii() else 0.72 if letter.isupper() else 0.64


def _grid(rows: list[Tag]) -> list[dict[int, Tag]]:
    """Return each row's cells by column. A cell that spans several places is in each of them."""
    grid: list[dict[int, Tag]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        column = 0
        for cell in row.select(":scope > :is(td, th)"):
            while column in grid[top]:
                column += 1
            down, across = (int(str(cell.get(span, "1"))) for span in ("rowspan", "colspan"))
            for places in grid[top : top + down]:
                places.update(dict.fromkeys(range(column, column + across), cell))
    return grid
