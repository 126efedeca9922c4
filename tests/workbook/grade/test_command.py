"""rec-grade, from a folder or a zip to the files that it writes."""

import csv
import io
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from rec_workbook.grade import main, submissions

from .students import answered, saved, solved, unsolved, with_id
from .test_marks import PRECISION, has_ended


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def folder(files):
    for name, content in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(content)
    return "in"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def archive(files):
    Path("in.zip").write_bytes(zipped(files))
    return "in.zip"


def rows():
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    return str(stop.value)


@pytest.mark.parametrize("pack", [folder, archive])
def test_an_export_gives_a_row_for_each_notebook(pack, contents, tmp_path, capsys):
    good = saved(solved(0))
    source = pack(
        {
            "Zoë Ng_41_assignsubmission_file_/final FINAL.ipynb": good,
            "Zoë Ng_41_assignsubmission_file_/.ipynb_checkpoints/a-checkpoint.ipynb": good,
            "__MACOSX/._a.ipynb": b"\0",
            "al/week 1.zip": zipped({"work/a.IPYNB": saved(unsolved(0))}),
            "bo/a.ipynb.txt": good,
            "cy/a.ipynb": good[:500],
            "di/a.pdf": b"%PDF",
            "ed/a.zip": b"PK",
        }
    )
    before = contents(tmp_path)
    main([source, "--csv", "marks.csv"])
    assert list(rows()[0])[:5] == ["file", "lesson", "score", "out_of", "note"]
    assert [(r["file"], r["score"], r["out_of"], r["questions_right"]) for r in rows()] == [
        ("Zoë Ng_41_assignsubmission_file_/final FINAL.ipynb", "1", "1", "2"),
        ("al/week 1.zip/work/a.IPYNB", "0", "1", "0"),
        ("bo/a.ipynb.txt", "1", "1", "2"),
        ("cy/a.ipynb", "", "", ""),
        ("ed/a.zip", "", "", ""),
    ]
    assert [bool(row["note"]) for row in rows()] == [False, False, False, True, True]
    assert {
        name: data for name, data in contents(tmp_path).items() if name != "marks.csv"
    } == before
    said = capsys.readouterr()
    assert "3 of 5" in said.out and "di/a.pdf" in said.out and "no sandbox" in said.err


def test_odd_names_in_a_zip_stay_text_and_stay_inside(contents, tmp_path, monkeypatch):
    (tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b")
    names = ["+1.ipynb", "../../up.ipynb", "<b>&.ipynb", "=1+1.ipynb", "@x.ipynb", "UP.ipynb"]
    main([archive(dict.fromkeys(names, saved(unsolved(0)))), "--feedback", "pages"])
    assert [row["file"] for row in rows()] == [
        f"'{name}" if name[0] in "+=@" else name for name in names
    ]
    pages = {f"a/b/pages/{name}.html" for name in ("1", "up", "b", "1_1", "x", "UP_2")}
    assert contents(tmp_path).keys() == {"a/b/in.zip", "a/b/marks.csv", *pages}
    assert "&lt;b&gt;&amp;.ipynb" in Path("pages/b.html").read_text(encoding="utf-8")


def test_feedback_shows_the_code_and_the_diagnosis_as_text():
    wrong = PRECISION + "    return len(relevant & set(recommended)) / k  # <script>"
    main([folder({"a.ipynb": saved(answered(solved(2), precision=wrong))}), "--feedback", "pages"])
    page = Path("pages/a.html").read_text(encoding="utf-8")
    assert "Exercises: 3 of 4" in page and "below rank K are being counted" in page
    assert "# &lt;script&gt;" in page and "<script" not in page


def test_ids_are_listed_as_text_and_a_shared_one_is_noted():
    ids = {"a": "007", "b": "007", "c": "1234", "d": "=A1"}
    Path("class.txt").write_text("007\r\n\r\n=a1\r\n", encoding="utf-8-sig")
    source = folder({f"{n}.ipynb": saved(with_id(unsolved(1), id)) for n, id in ids.items()})
    main([source, "--ids", "class.txt"])
    assert [row["student"] for row in rows()] == ["'007", "'007", "1234", "'=a1"]
    assert ["have this id" in row["note"] for row in rows()] == [True, True, False, False]
    assert ["class list" in row["note"] for row in rows()] == [False, False, True, False]


@pytest.mark.parametrize("mine", ["marks.csv", "pages/a.html"])
def test_nothing_is_replaced_unasked(mine):
    arguments = [folder({"a.ipynb": saved(unsolved(0))}), "--feedback", "pages"]
    Path("pages").mkdir()
    Path(mine).write_text("mine")
    assert "--overwrite" in refusal(*arguments) and Path(mine).read_text() == "mine"
    main([*arguments, "--overwrite"])
    assert b"a.ipynb" in Path(mine).read_bytes()


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["nowhere"], "no folder or zip"),
        (["in/notes"], "holds no notebooks"),
        (["in/notes/a.txt"], "not a readable zip"),
        (["in", "--csv", "in/a.ipynb", "--overwrite"], "ends in .csv"),
        (["in", "--csv", "in/a.ipynb/marks.csv"], "Choose a place"),
        (["in", "--ids", "in/notes/a.txt"], "several columns"),
    ],
)
def test_a_bad_argument_is_refused_before_any_marking(arguments, words, capsys):
    folder({"a.ipynb": saved(unsolved(0)), "notes/a.txt": b"id,name"})
    assert words in refusal(*arguments) and "sandbox" not in capsys.readouterr().err


def test_a_zip_past_the_limit_is_refused_unread(monkeypatch):
    monkeypatch.setattr(submissions, "MAX_ZIP_MB", 1)
    source = archive({"a.ipynb": b" " * 600_000, "b.txt": b" " * 600_000})
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    assert "more than 1 MB" in refusal(source)


def test_one_students_large_file_costs_only_its_own_row(monkeypatch):
    monkeypatch.setattr(submissions, "MAX_ZIP_MB", 5)
    monkeypatch.setattr(submissions, "MAX_NOTEBOOK_MB", 1)
    inner = zipped({"b.ipynb": b" " * 6_000_000})
    main([archive({"a.ipynb": b" " * 2_000_000, "b.zip": inner, "c.ipynb": saved(solved(0))})])
    a, b, c = rows()
    assert "larger than 1 MB" in a["note"] and "more than 5 MB" in b["note"] and c["score"] == "1"


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_with_one_line_and_leaves_nothing_running(tmp_path):
    pid = tmp_path / "pid"
    endless = (
        f"import os\nopen({str(pid)!r}, 'w').write(str(os.getpid()))\nwhile True: precision = 0"
    )
    source = folder({"a.ipynb": saved(answered(unsolved(2), precision=endless))})
    program = shutil.which("rec-grade", path=Path(sys.executable).parent)
    with subprocess.Popen(
        [program, source, "--seconds", "300"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        while not (pid.exists() and pid.read_text()) and command.poll() is None:
            time.sleep(0.1)
        os.killpg(command.pid, signal.SIGINT)
        said = command.communicate(timeout=120)[1].splitlines()
    assert command.returncode == 130 and len(said) == 2 and "stopped" in said[1]
    assert has_ended(int(pid.read_text())) and not Path("marks.csv").exists()
