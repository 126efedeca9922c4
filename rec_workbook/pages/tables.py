"""Labels for a table's cells. On a narrow page, the style sheet shows each row as a card."""

from bs4 import Tag


def label_cells(table: Tag) -> None:
    head = _grid(table.select("thead > tr"))
    body = _grid([row for row in table.select("tr") if not row.find_parent("thead")])
    style = f"--columns: {max([2, *map(len, head + body)]) - 1}"
    table.wrap(Tag(name="div", attrs={"class": "table", "style": style}))
    for row in body:
        for column, cell in row.items():
            words = (each[column].get_text().strip() for each in head if column in each)
            cell["data-label"] = " ".join(filter(None, dict.fromkeys(words)))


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
