"""The line over a plot: what it shows, and its key."""

from collections.abc import Iterable, Iterator

import numpy as np
from rich.text import Text

from reports.terminal.plot import BEYOND, Scale
from reports.terminal.screen import plain


def panel_title(
    name: str, colour: str, title: str, key: Iterable[str], width: int
) -> Iterator[Text]:
    """A long key goes on below, between its entries."""
    line = Text.assemble(plain(name, f"bold {colour}"), f": {title}")
    for entry in key:
        if line.cell_len + 3 + len(entry) > width:
            yield line
            line = Text("    ")
        line.append(f"   {entry}", "dim")
    yield line


def peak(scale: Scale, values: np.ndarray) -> list[str]:
    """The key's entry for values that are beyond the scale, if any are."""
    return [f"{BEYOND} up to {np.nanmax(values):,.0f}"] if scale.beyond(values).any() else []
