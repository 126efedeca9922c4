"""The rec-links command: from a repository's address, the links that open its lessons online."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

from rec_workbook import colab, places
from rec_workbook.errors import exit_on_error
from rec_workbook.files import notebook_bytes, read_notebook, write_whole
from rec_workbook.folders import Folder

START, END = "<!-- rec-links writes from here -->", "<!-- to here -->"
NO_LINKS = "There are no links yet: `rec-links` writes them here once the lessons have an address."

# The address and branch end up in a shell command on Colab, so both are held to plain characters.
_NAME = r"\w[\w.-]*"
_BRANCH = rf"{_NAME}(?:/{_NAME})*"
_ADDRESS = (
    rf"(?P<scheme>https://|git@|ssh://git@)?(?P<host>{_NAME}(?::\d+(?=/))?)[:/]"
    rf"(?P<path>{_NAME}(?:/{_NAME})+?)"
    rf"(?:(?:/-)?/(?:tree|src/branch|src)/(?P<branch>{_BRANCH}))?/?"
)
# On these hosts a repository is OWNER/REPO. Elsewhere its other pages are told by their words.
_TWO_LEVELS = {"github.com", "bitbucket.org", "codeberg.org"}
_PAGES = {"blob", "raw", "browse", "commit", "commits", "branches", "issues", "pulls", "wiki"}


class Repository(NamedTuple):
    host: str
    path: str
    branch: str

    @property
    def address(self) -> str:
        return f"https://{self.host}/{self.path}"

    def binder_link(self, lesson: str) -> str:
        on_github = self.host == "github.com"
        where = f"gh/{self.path}" if on_github else f"git/{quote(self.address, safe='')}"
        branch = quote(self.branch, safe="")
        return f"https://mybinder.org/v2/{where}/{branch}?urlpath=lab/tree/{quote(lesson)}"

    def colab_link(self, lesson: str) -> str:
        page = f"{self.path}/blob/{self.branch}/{quote(lesson)}"
        return f"https://colab.research.google.com/github/{page}"

    def hub_link(self, lesson: str, hub: str) -> str:
        page = f"lab/tree/{self.path.rpartition('/')[2]}/{lesson}"
        query = urlencode({"repo": self.address, "branch": self.branch, "urlpath": page})
        return f"{hub}/hub/user-redirect/git-pull?{query}"


@exit_on_error("rec-links", "Run it in a workbook that you can write to.")
def main(argv: Sequence[str] | None = None) -> None:
    parser = _parser()
    args = parser.parse_args(argv)
    if args.no_address and (args.hub or args.branch):
        parser.error("--hub and --branch need an ADDRESS")
    repository = None if args.no_address else _repository(args.address, args.branch)
    hub = _hub(args.hub) if args.hub else None

    folder = places.workbook_around(Path.cwd())
    if folder is None:
        raise ValueError("there are no lessons here. Run it in the workbook, or in a copy of it.")
    names = places.lessons_in(folder)
    lessons = {folder / name: read_notebook(folder / name) for name in names}
    changed = {}
    # A copy has no package in it, so its cells go on installing from where they did.
    if (folder / "rec_helpers").is_dir():
        code = colab.source(repository.address, repository.branch) if repository else colab.WAITING
        for path, lesson in lessons.items():
            before = notebook_bytes(lesson)
            colab.put_cell(lesson, code)
            if (after := notebook_bytes(lesson)) != before:
                changed[path] = after
    n_cells = len(changed)

    links, notes = NO_LINKS, list[str]()
    if repository:
        has_binder = (folder / "binder").is_dir()
        installs = all(map(colab.installs, lessons.values()))
        links, notes = _links(repository, names, hub, has_binder=has_binder, installs=installs)
    readme = folder / "README.md"
    changed[readme] = _with_links(readme, links).encode()

    Folder(folder).mark()
    for path, content in changed.items():
        write_whole(path, content)
    print(f"Wrote {readme}, and the Colab cell of {n_cells} of {len(lessons)} lessons.")
    for note in notes:
        print(note)
    if repository:
        print(f"Commit and push to the branch {repository.branch} of {repository.address}.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rec-links",
        description="Write the Binder, Colab and JupyterHub links into README.md, and the address "
        "into each lesson's Colab cell. Run it in the workbook, or in a copy that you publish.",
    )
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument(
        "address", nargs="?", metavar="ADDRESS", help="such as https://github.com/OWNER/REPO"
    )
    where.add_argument(
        "--no-address", action="store_true", help="remove the links; the Colab cells say so"
    )
    parser.add_argument("--hub", metavar="URL", help="the address of your JupyterHub")
    parser.add_argument("--branch", help="the branch that learners get (default: main)")
    return parser


def _repository(address: str, branch: str | None) -> Repository:
    """Read an address as a browser or `git remote` shows it."""
    if re.match(r"https?://[^/]*@", address):
        raise ValueError("the links are public, so take the name or password out of the address.")
    match = re.fullmatch(_ADDRESS, address.strip(), re.ASCII)
    host, path = (match["host"].lower(), match["path"].split("/")) if match else ("", [])
    host = host[4:] if host[:4] == "www." and host[4:] in {*_TWO_LEVELS, "gitlab.com"} else host
    if not match or (path[2:] and host in _TWO_LEVELS) or _PAGES & {*path[2:]}:
        raise ValueError(
            f"{address!r} is not a repository's address. Give its front page, "
            "as in https://github.com/OWNER/REPO."
        )
    if "git@" in (match["scheme"] or "") and host not in {*_TWO_LEVELS, "gitlab.com"}:
        raise ValueError(f"{address!r} is for SSH. Give the https:// address of its front page.")
    if not branch and "/" in (match["branch"] or ""):
        raise ValueError(f"{match['branch']!r} may be a folder. Name the branch with --branch.")
    branch = branch or match["branch"] or "main"
    if not re.fullmatch(_BRANCH, branch, re.ASCII):
        raise ValueError(f"name a branch with only letters, digits and . _ - /, not {branch!r}.")
    return Repository(host, "/".join(path).removesuffix(".git"), branch)


def _hub(url: str) -> str:
    """Return a hub's own address, given that or any of its pages."""
    match = re.fullmatch(r"(https?://[\w.:-]+(?:/[\w.-]+)*?)(?:/(?:hub|user)(?:/.*)?)?/?", url)
    if not match:
        raise ValueError(f"give the hub's whole address, starting with https://, not {url!r}.")
    return match[1]


def _links(
    repository: Repository, lessons: list[str], hub: str | None, *, has_binder: bool, installs: bool
) -> tuple[str, list[str]]:
    """Return a Markdown list with each service's links, and why any service is left out."""
    services, notes = {}, []
    if has_binder:
        services["Binder"] = [repository.binder_link(lesson) for lesson in lessons]
    else:
        notes.append("No Binder links: Binder needs the whole workbook, and this is a copy.")
    if not installs:
        notes.append(
            "No Colab links: these lessons have no address to install from. "
            "Run rec-links in the whole workbook, and copy the lessons from there."
        )
    elif repository.host != "github.com":
        notes.append("No Colab links: they need GitHub. Learners can upload a lesson to Colab.")
    else:
        services["Colab"] = [repository.colab_link(lesson) for lesson in lessons]
    if hub:
        services["JupyterHub"] = [repository.hub_link(lesson, hub) for lesson in lessons]

    lines = []
    for service, links in services.items():
        lines.append(f"- **{service}:**")
        for lesson, link in zip(lessons, links, strict=True):
            lines.append(f"  [{Path(lesson).name[:2]}]({link})")
    if not hub:
        path = repository.hub_link(lessons[0], "")
        lines.append(f"- **JupyterHub** with nbgitpuller: add `{path}` to its address.")
    return "\n".join(lines), notes


def _with_links(readme: Path, links: str) -> str:
    """Return the README with `links` between its two marks, which are added if it has neither."""
    text = readme.read_text(encoding="utf-8") if readme.exists() else ""
    if START not in text and END not in text:
        text = f"{text.rstrip()}\n\n## Open a lesson\n\n{START}{END}\n".lstrip()
    before, _, rest = text.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise ValueError(f"{readme} needs both of these lines, or neither:\n{START}\n{END}")
    return f"{before}{START}\n{links}\n{END}{after}"


if __name__ == "__main__":
    main()
