"""Small pieces of the sentences that captions and messages are made of."""

from collections.abc import Iterable
from typing import Any


def listed(names: Iterable[Any], last: str = "and") -> str:
    """Write names as a sentence does: "a, b and c"."""
    words = [str(name) for name in names]
    return ", ".join([*words[:-2], f" {last} ".join(words[-2:])])


def counted(number: int, noun: str) -> str:
    """Write "1 user", or "1,200 users"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
