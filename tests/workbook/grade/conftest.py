import pytest

from rec_helpers.data.download import Archive


@pytest.fixture(autouse=True)
def in_an_empty_folder_and_offline(tmp_path, monkeypatch):
    def refuse(archive):
        raise OSError(f"tests do not fetch {archive.title}")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Archive, "download", refuse)
