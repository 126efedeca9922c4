import re
import warnings

import pytest

from rec_helpers.data.reader import read_ratings

# Lesson 08 turns name=value in a message into a setting, so an option must come with a value.
BARE_OPTION = re.compile(r"\b[a-z_]+=(?![\w'\"\[-])")


@pytest.fixture
def save(tmp_path):
    """Write text or bytes exactly as given, under a name that says nothing about the format."""

    def save(content, name="ratings"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    """Read a source, or the content of a file. Returns the table and its warnings as one text."""

    def read(source, **hints):
        source = save(source) if isinstance(source, str | bytes) else source
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                table = read_ratings(source, **hints)
            except ValueError as error:
                assert not BARE_OPTION.search(str(error))
                raise
        said = "\n".join(str(warning.message) for warning in caught)
        assert not BARE_OPTION.search(said)
        return table, said

    return read
