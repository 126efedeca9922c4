import hashlib

import pytest

from rec_helpers.data import coat
from rec_helpers.data.coat import has_coat, load_coat

FILES = {  # invented: two people and three coats
    "train.ascii": b"0 5 2\n4 0 0\n",
    "test.ascii": b"1 0 0\n4 0 3\n",
    "propensities.ascii": b"1e-01 2e-01 3e-01\n4e-01 5e-01 6e-01\n",
}


@pytest.fixture
def host(serve, monkeypatch):
    for name in coat.SHA256:
        monkeypatch.setitem(coat.SHA256, name, hashlib.sha256(FILES[name]).hexdigest())
    return serve(coat.ARCHIVE, {f"coat/{name}": data for name, data in FILES.items()})


@pytest.mark.skipif(not has_coat(), reason="no local copy of Coat: rh.load_coat() fetches one")
def test_the_real_coat():
    chosen, assigned = load_coat()
    assert chosen.groupby("user").size().tolist() == [24] * 290
    assert assigned.groupby("user").size().tolist() == [16] * 290
    assert set(chosen["item"]) | set(assigned["item"]) == set(range(300))
    assert set(chosen["rating"]) == set(assigned["rating"]) == {1, 2, 3, 4, 5}
    assert len(chosen.merge(assigned, on=["user", "item"])) == 366
    # Each rating stands for 1 / propensity cells, so together they stand for about all of them.
    assert (1 / chosen["propensity"]).sum() == pytest.approx(290 * 300, rel=0.05)


@pytest.mark.parametrize("inside", ["", "coat/", "data/coat/"])
def test_coat_is_downloaded_once_wherever_the_archive_keeps_its_files(host, serve, inside):
    others = {"README.txt": b"Invented", f"__MACOSX/{inside}._train.ascii": b"\0"}
    serve(coat.ARCHIVE, {inside + name: data for name, data in FILES.items()} | others)
    assert not has_coat()
    load_coat()
    chosen, assigned = load_coat()
    assert chosen.to_dict("list") == {
        "user": [0, 0, 1],
        "item": [1, 2, 0],
        "rating": [5, 2, 4],
        "propensity": [0.2, 0.3, 0.4],
    }
    assert assigned.to_dict("list") == {"user": [0, 1, 1], "item": [0, 0, 2], "rating": [1, 4, 3]}
    assert has_coat()
    assert host.requests == 1
    assert {path.name for path in host.folder.iterdir()} == set(FILES)


@pytest.mark.parametrize(
    ("fault", "content", "cause"),
    [
        ("missing", FILES, "404"),
        ("altered", FILES, "SHA256"),
        (None, b"PK and then nothing", "not a zip file"),
        (None, {"train.ascii": FILES["train.ascii"]}, "has no test.ascii"),
    ],
)
def test_a_failed_download_says_how_to_get_the_files(host, serve, fault, content, cause):
    serve(coat.ARCHIVE, content).fault = fault
    advice = "by hand and put its train.ascii, test.ascii and propensities.ascii in that folder"
    with pytest.raises(OSError, match=f"(?s){cause}.*{advice}") as failure:
        load_coat()
    assert str(host.folder) in str(failure.value)
    assert list(host.folder.iterdir()) == []


def test_a_refused_download_closes_its_connection(host):
    host.fault = "missing"
    with pytest.raises(OSError, match="404") as failure:
        load_coat()
    # The traceback is still held, as a notebook holds it, so no garbage collector can help.
    assert host.hung_up.wait(30), failure


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("test.ascii", b"1 0 0\n4 0 5\n", "is not Coat's original"),
        ("propensities.ascii", b"", "is damaged"),
        ("propensities.ascii", b"<html>Sign in</html>", "is damaged"),
        ("propensities.ascii", b"0.1 0.2 0.3\n0.4", "is damaged"),
        ("propensities.ascii", b"0.1 0.2 0.3\n", "is damaged: it should hold 2 rows of 3"),
        ("propensities.ascii", b"0.1 0 0.3\n0.4 0.5 0.6\n", "is damaged"),
        ("propensities.ascii", b"0.1 2 0.3\n0.4 0.5 0.6\n", "is damaged"),
    ],
)
def test_a_changed_copy_is_refused_and_the_remedy_works(host, name, content, message):
    load_coat()
    (host.folder / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name} {message}"):
        load_coat()
    (host.folder / name).unlink()
    assert len(load_coat()[0]) == 3
