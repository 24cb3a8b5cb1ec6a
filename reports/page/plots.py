"""A plot in the four forms that a page holds: wide and narrow, each light and dark."""

import io
import re

from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from reports.figures.style import DARK
from reports.page.pictures import address

WIDTHS = {"wide": 8.0, "narrow": 3.3}  # inches; the narrow one is legible at 320 px
_PAINT = re.compile(r'(?:(?<=fill: )|(?<=stroke: )|(?<=fill="))#[0-9a-f]{6}')


def themes(figure: Figure) -> dict[str, str]:
    """Saving also settles the figure's layout."""
    file = io.StringIO()
    # `savefig` would draw it twice, the first time only for the layout.
    FigureCanvasSVG(figure).print_svg(file, metadata={"Date": None, "Creator": None})
    light = file.getvalue()
    dark = _PAINT.sub(lambda paint: DARK.get(paint[0], paint[0]), light)
    drawings = {"light": light, "dark": dark}
    return {
        name: address("image/svg+xml", svg.encode(errors="replace"))
        for name, svg in drawings.items()
    }
