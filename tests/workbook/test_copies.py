import itertools
from pathlib import Path

import nbformat
import pytest

from rec_workbook import copies, places
from rec_workbook.hyperlinks import without_dead_links


def cells(folder, name=places.FIRST_LESSON):
    return nbformat.read(folder / name, as_version=4).cells


def test_a_copy_mirrors_the_lessons_and_docs(checkout, tmp_path, contents):
    copies.copy_workbook(checkout, tmp_path / "mine")
    assert set(contents(tmp_path / "mine")) == {
        "notebooks/00_start_here.ipynb",
        "notebooks/01_next.ipynb",
        "notebooks/.gitattributes",
        "docs/reference.md",
        "docs/teaching.md",
        "docs/images/dot.svg",
    }
    assert cells(tmp_path / "mine")[1:] == cells(checkout)[1:]


def test_only_links_that_lead_nowhere_become_text(checkout, tmp_path):
    copies.copy_workbook(checkout, tmp_path / "mine")
    expected = cells(checkout)[0].source.replace("[`README`](../README.md)", "`README`")
    assert cells(tmp_path / "mine")[0].source == expected


def test_a_second_copy_fills_gaps_and_keeps_edits(checkout, tmp_path):
    mine = tmp_path / "mine"
    copies.copy_workbook(checkout, mine)
    (mine / places.FIRST_LESSON).write_bytes(b"my work")
    (mine / "docs/reference.md").unlink()
    assert "1 copied, 4 already there" in copies.copy_workbook(checkout, mine)[0]
    assert (mine / places.FIRST_LESSON).read_bytes() == b"my work"
    assert (mine / "docs/reference.md").is_file()


def test_homework_has_no_answers_even_when_opened_again(checkout, tmp_path, contents):
    homework = tmp_path / "homework"
    copies.copy_workbook(checkout, homework, solutions=False)
    (homework / places.FIRST_LESSON).unlink()
    assert "This is a homework copy" in copies.copy_workbook(checkout, homework)[-1]
    everything = b"".join(contents(homework).values())
    assert b"forty-two" not in everything
    assert b"teaching.md" not in everything
    assert b"the guide" in everything
    assert cells(homework)[1:] == cells(checkout)[1:-1]


def test_homework_over_a_full_copy_names_the_answers_it_kept(checkout, tmp_path, contents):
    mine = tmp_path / "mine"
    copies.copy_workbook(checkout, mine)
    before = contents(mine)
    report = copies.copy_workbook(checkout, mine, solutions=False)
    assert "NOT a homework copy" in report[1]
    assert [line.strip() for line in report[2:-1]] == [places.FIRST_LESSON, "docs/teaching.md"]
    assert contents(mine) == before


@pytest.mark.parametrize("content", [b"<<<<<<< HEAD", b"[]", b"\xff\xff"])
def test_a_damaged_lesson_is_named_before_anything_is_copied(checkout, tmp_path, content):
    (checkout / "notebooks/01_next.ipynb").write_bytes(content)
    with pytest.raises(ValueError, match="01_next.ipynb is not a readable notebook"):
        copies.copy_workbook(checkout, tmp_path / "mine")
    assert not (tmp_path / "mine").exists()


def test_the_real_homework_loses_its_solutions_and_nothing_else(tmp_path):
    source = places.source_folder()
    copies.copy_workbook(source, tmp_path, solutions=False)
    for lesson in source.glob("notebooks/*.ipynb"):
        name = lesson.relative_to(source)
        nbformat.validate(nbformat.read(tmp_path / name, as_version=4))
        kept = [c for c in cells(source, name) if "solution" not in c.metadata.get("tags", [])]
        assert [cell.id for cell in cells(tmp_path, name)] == [cell.id for cell in kept]


@pytest.mark.parametrize("n_whole", range(1, 5))
def test_an_interrupted_homework_copy_opens_whole_and_without_solutions(
    checkout, contents, monkeypatch, n_whole
):
    def write(path, content):
        if next(calls) == n_whole:
            write_bytes(path, content[:10])
            raise KeyboardInterrupt
        write_bytes(path, content)

    copies.copy_workbook(checkout, Path("clean"), solutions=False)
    calls, write_bytes = itertools.count(), Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", write)
    with pytest.raises(KeyboardInterrupt):
        copies.copy_workbook(checkout, Path("week"), solutions=False)
    copies.copy_workbook(checkout, Path("week"))
    assert contents(Path("week")) == contents(Path("clean"))


def test_homework_opens_although_a_lesson_in_it_is_damaged(checkout):
    copies.copy_workbook(checkout, Path("week"), solutions=False)
    Path("week", places.FIRST_LESSON).write_bytes(b"{")
    assert "0 copied" in copies.copy_workbook(checkout, Path("week"))[0]


def test_links_are_found_as_markdown_has_them():
    kept = "`[a](gone.md)`, $x[i](0.5)$, [here](my%20notes.md)\n\n    [b](gone.md#code)\n\n"
    text = kept + '[c](lost.md "Title"), ![d](<no picture.png>), [é](é.md)'
    assert without_dead_links(text, "page.md", ["my notes.md"]) == kept + "c, d, é"


def test_opening_adds_no_blank_lesson_beside_a_renamed_one(checkout):
    copies.copy_workbook(checkout, Path("mine"))
    Path("mine", places.FIRST_LESSON).rename("mine/notebooks/week 1.ipynb")
    copies.copy_workbook(checkout, Path("mine"))
    assert not Path("mine", places.FIRST_LESSON).exists()
