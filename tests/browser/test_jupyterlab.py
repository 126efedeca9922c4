"""What panels, folds, slides, links and the checker do in a real JupyterLab."""

import nbformat
from playwright.sync_api import expect

from ..notebooks.lessons import LESSONS, read
from .lab import Lab, serve

expect.set_options(timeout=60_000)
IMPORTS = "import rec_helpers as rh\nfrom rec_helpers.teaching import panels, reveal, tables"
ANSWER = '<details class="rec-answer">\n<summary>Answer</summary>\n\nBecause.\n\n</details>'


def write(path, *sources, slides=()):
    notebook = read(LESSONS[0])
    notebook.cells = [
        (nbformat.v4.new_markdown_cell if source == ANSWER else nbformat.v4.new_code_cell)(source)
        for source in sources
    ]
    for cell, kind in zip(notebook.cells, slides, strict=False):
        cell.metadata.slideshow = {"slide_type": kind}
    nbformat.write(notebook, path)


def assert_only_the_saved_picture(cell):
    expect(cell.get_by_text("To get the controls (K), choose Run ▸ Run All Cells")).to_be_visible()
    expect(cell.locator("img:visible")).to_have_count(1)
    assert "K: 5." in cell.locator("img:visible").get_attribute("alt")
    expect(cell.locator(".noUi-handle:visible")).to_have_count(0)
    assert "widget" not in cell.inner_text()


def test_a_panel_lives_through_a_reload_and_then_leaves_its_picture(browser, tmp_path):
    write(tmp_path / "panel.ipynb", f"{IMPORTS}\npanels.playlist_cutoff()")
    with serve(tmp_path, tmp_path / "home") as address:
        lab = Lab(browser, *address)
        lab.open("panel.ipynb")
        lab.run_all()
        lab.work_controls(lab.go_to(0))
        lab.command("docmanager:save")
        lab.reload()
        cell = lab.go_to(0)
        lab.work_controls(cell)
        assert "K: 7. Liked songs (♥) in the top 7: 4" in cell.get_by_role("img").get_attribute(
            "alt"
        )
        lab.close()

    with serve(tmp_path, tmp_path / "home") as address:
        lab = Lab(browser, *address)
        lab.open("panel.ipynb")
        expect(lab.go_to(0).get_by_text("model not found")).to_be_attached()  # but out of sight
        assert_only_the_saved_picture(lab.go_to(0))
        lab.run_all()
        assert lab.work_controls(lab.go_to(0)) == 1
        lab.restart_kernel()
        assert_only_the_saved_picture(lab.go_to(0))
        lab.close()


def test_answers_stay_folded_until_a_click_or_their_step_of_the_slides(lab, root):
    sources = [IMPORTS, "pass", "reveal(panels.move_one_hit())", "reveal('Forty' + '-two')", ANSWER]
    write(root / "guess.ipynb", *sources, slides=["slide", "skip", "slide", "slide", "fragment"])
    lab.open("guess.ipynb")
    lab.run_all()
    panel, result, answer = (lab.go_to(place) for place in (2, 3, 4))
    hidden = [panel.locator(".rec-live img"), result.get_by_text("Forty-two")]
    hidden.append(answer.locator("details p"))
    for part in hidden:
        expect(part).to_be_attached()
        expect(part).to_be_hidden()

    def step(key, to):
        lab.page.keyboard.press(key)
        lab.wait_for_step(to)

    lab.start_deck()
    lab.page.locator(".jp-deck-mod-direction-down").focus()
    step("Space", to=2)
    panel.locator(".noUi-handle").click()
    assert lab.work_controls(panel) == 2
    step("Space", to=3)
    expect(hidden[1]).to_be_visible()
    expect(answer).to_have_css("opacity", "0")
    step("Space", to=4)
    expect(answer).to_have_css("opacity", "1")
    expect(hidden[2]).to_be_visible()
    step("Shift+Space", to=3)

    result.locator(".cm-content").click()  # in an editor, Space is still a space
    lab.page.keyboard.type(" # a note")
    assert lab.cells()[3]["source"].endswith(" # a note")


def test_the_checker_answers_and_the_links_open(lab):
    lab.open(f"notebooks/{LESSONS[0].name}")
    (place,) = lab.cells_with("def rank_of")
    lab.type_into(place, "def rank_of(playlist, song):\n    return playlist[song]")
    lab.run_all()
    expect(lab.go_to(place + 1)).to_contain_text("Line 2 of your cell: return playlist[song]")

    solution = lab.go_to(place + 3)
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()

    lab.go_to(len(lab.cells()) - 1).get_by_role("link", name="01 Accuracy metrics").click()
    expect(lab.page.get_by_role("tab", name=LESSONS[1].name)).to_be_visible()


def test_markup_in_a_name_is_shown_as_typed_and_a_helper_can_be_read(lab, root):
    name = "<b>$5 & $10</b>"
    write(
        root / "markup.ipynb",
        f"{IMPORTS}\ntables.as_typed(rh.load_items().head(1).assign(title={name!r}))",
        f"rh.compare({{{name!r}: rh.MostPopular()}}, *rh.random_split(rh.load_ratings()))",
        f"reveal({name!r})",
        "from IPython.display import Latex\nLatex('$x$')",
        "rh.ndcg_at_k??",
    )
    lab.open("markup.ipynb")
    lab.run_all()
    expect(lab.go_to(3).locator("mjx-container")).to_have_count(1)  # typesetting has run
    for place in (0, 1, 2):
        expect(lab.go_to(place).locator(".jp-OutputArea")).to_contain_text(name)
    expect(lab.go_to(4)).to_contain_text("def ndcg_at_k(")
