"""The workbook's one plot style."""

import base64
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from html import escape
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

# The hues are the Okabe-Ito set, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
RED, SKY, GREY, PALE, INK = "#D55E00", "#56B4E9", "#767676", "#DDDDDD", "#222222"
PURPLE = "#882255"  # for what a picture points at; no built-in model has it
MODEL_COLOURS = {
    "SVD": BLUE,
    "k-NN": RED,
    "Popular": ORANGE,
    "PureSVD": GREEN,
    "Random": GREY,
    "ItemKNN": SKY,
    "EASE": PINK,
    "Popular lately": "#8C510A",
    "Buy again": "#332288",
}
SPARE_COLOURS = [PURPLE, "#999933", INK, "#44AA99"]

STYLE = {
    "figure.dpi": 100,
    "figure.facecolor": "white",  # opaque, so that a chart reads in a dark theme too
    "figure.titlesize": 15,
    "figure.titleweight": "bold",
    "font.size": 12,
    "axes.titlesize": 12.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 2.5,
    "text.color": INK,
    "text.parse_math": False,  # a title such as "$5 & $10" is text, not a formula
}
_NOT_STYLE = {"backend", "interactive"}


@cache
def _settings() -> list[tuple[Any, Any]]:
    """Return matplotlib's defaults with the style on top."""
    with matplotlib.style.context(["default", STYLE]):
        return [
            (key, matplotlib.rcParams[key]) for key in matplotlib.rcParams if key not in _NOT_STYLE
        ]


@contextmanager
def styled() -> Iterator[None]:
    """Draw in the workbook's style, leaving the user's own matplotlib settings alone."""
    # Setting an option is slow, and a slider comes here on every move, so set only what differs.
    now = matplotlib.rcParams
    with matplotlib.rc_context({key: value for key, value in _settings() if now[key] != value}):
        yield


class Chart(Figure):
    """A matplotlib figure that shows itself in a notebook, with a description as its alt text."""

    def __init__(self, title: str, alt: str = "", height: float = 4.0) -> None:
        super().__init__(figsize=(9.6, height), layout="constrained")
        self.agg = FigureCanvasAgg(self)
        self.suptitle(title)
        self.alt = f"{title}{'' if title.endswith('?') else '.'} {alt}".strip()

    def draw(self, renderer: RendererBase) -> None:
        with styled():  # tick labels are made only now, and a name with $ must stay text
            super().draw(renderer)

    def pixels(self) -> Image.Image:
        """Return what is on the canvas now."""
        return Image.fromarray(np.asarray(self.agg.buffer_rgba())).convert("RGB")

    def png(self) -> bytes:
        """Return the canvas in 256 colours, which keeps a saved notebook small."""
        file = io.BytesIO()
        self.pixels().quantize(method=Image.Quantize.MAXCOVERAGE).save(file, format="png")
        return file.getvalue()

    def jpeg(self) -> bytes:
        """Return the canvas in the format that is quickest to write, for a slider's moves."""
        file = io.BytesIO()
        self.pixels().save(file, format="jpeg", quality=95, subsampling=0)
        return file.getvalue()

    def img(self, picture: bytes, alt: str, kind: str = "png") -> str:
        """Return the picture as HTML, the only form whose alt text JupyterLab passes on."""
        width, height = self.agg.get_width_height()
        return (
            f'<img alt="{escape(alt)}" width="{width}" height="{height}" decoding="sync" '
            'style="max-width: 100%; height: auto; margin: 0; vertical-align: top" '
            f'src="data:image/{kind};base64,{base64.b64encode(picture).decode()}">'
        )

    def bundle(self, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what is on the canvas now, as Jupyter's display data and metadata."""
        png = self.png()
        data = {"text/html": self.img(png, alt), "image/png": png, "text/plain": alt}
        return data, {"image/png": {"alt": alt}}

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        self.agg.draw()
        return self.bundle(self.alt)


def colours_of(models: Iterable[str]) -> list[str]:
    """Give the workbook's models their own colours, and any others the spare ones."""
    names = list(models)
    others = [name for name in names if name not in MODEL_COLOURS]
    return [
        MODEL_COLOURS.get(name) or SPARE_COLOURS[others.index(name) % len(SPARE_COLOURS)]
        for name in names
    ]
