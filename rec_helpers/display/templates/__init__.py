"""HTML templates. Every value is escaped, so that a user's text stays text."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("rec_helpers.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["as_typed"] = _as_typed
    return environment


def _as_typed(text: object) -> Markup:
    """Put each $ in an element of its own, so that Jupyter takes no two for a formula."""
    return escape(str(text)).replace("$", Markup("<span>$</span>"))
