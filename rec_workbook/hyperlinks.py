"""Links between the workbook's own files."""

import posixpath
import re
from collections.abc import Collection
from urllib.parse import unquote

# Code is matched too, only so that what looks like a link inside it is passed over.
_CODE_OR_LINK = re.compile(
    r"```.*?```|`[^`]*`|!?\[(?P<text>[^\[\]]*)\]\((?P<target>[^()\s]*[./][^()\s]*)\)", re.DOTALL
)


def link_target(link: str, page: str) -> str | None:
    """Return the file that a link on `page` leads to, or None for a web address or a #heading."""
    path = unquote(link.partition("#")[0])
    if not path or ":" in path or path.startswith("/"):
        return None
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), path))


def without_dead_links(markdown: str, page: str, names: Collection[str]) -> str:
    """Turn each link to a file that is not among `names` into plain text."""

    def unlink(match: re.Match[str]) -> str:
        target = link_target(match["target"] or "", page)
        return match[0] if target is None or target in names else match["text"]

    return _CODE_OR_LINK.sub(unlink, markdown)
