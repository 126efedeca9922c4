"""Links between the workbook's own files."""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any
from urllib.parse import unquote

import mistune

_parse = cache(mistune.create_markdown(renderer="ast", plugins=["table", "math"]))


def link_target(link: str, page: str) -> str | None:
    """Return the file that a link on `page` leads to, or None for a web address or a #heading."""
    path = unquote(link.partition("#")[0])
    if not path or ":" in path or path.startswith("/"):
        return None
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), path))


def without_dead_links(markdown: str, page: str, names: Collection[str]) -> str:
    """Turn each link to a file that is not among `names` into plain text, and change no other."""
    for link in _links(_parse(markdown)) if "](" in markdown else ():
        if link_target(link, page) not in (None, *names):
            address = "|".join(map(re.escape, (link, unquote(link))))
            markdown = re.sub(
                rf"!?\[([^\[\]]*)\]\(<?(?:{address})>?( \"[^\"]*\")?\)", r"\1", markdown
            )
    return markdown


def _links(tokens: Any) -> Iterator[str]:
    for token in tokens:
        yield from _links(token.get("children", ()))
        if token["type"] in ("link", "image"):
            yield token["attrs"]["url"]
