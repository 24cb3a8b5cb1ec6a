"""The console, and the look that all terminal reports share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from reports.words import printable

COLOURS = ("dark_orange", "deep_sky_blue1", "green3", "orchid", "gold3", "turquoise2")


def console(**options: Any) -> Console:
    """Markup is off, so that names from users' files stay text."""
    return Console(markup=False, emoji=False, highlight=False, **options)


def plain(text: object, style: str = "") -> Text:
    """Text that cannot steer the terminal, whoever wrote it."""
    return Text(printable(text), style)


def tell(message: str) -> None:
    """A line for the person, on standard error, beside the result."""
    console(stderr=True).print(plain(message), soft_wrap=True)


def as_text(report: RenderableType) -> str:
    screen = console(width=80, color_system=None)
    with screen.capture() as capture:
        screen.print(report, crop=False)
    return capture.get()


def table(headings: Iterable[str], rows: Iterable[Iterable[object]], labels: int = 1) -> Table:
    """The first `labels` columns are set left, and the figures after them right."""
    grid = Table(box=None, pad_edge=False, header_style="bold")
    for column, heading in enumerate(headings):
        side: Any = "left" if column < labels else "right"
        grid.add_column(plain(heading), justify=side, overflow="fold")
    for row in rows:
        grid.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    return grid


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function that moves the bar on. It shows on standard error, if that is a terminal."""
    screen = console(stderr=True)
    if not screen.is_terminal:
        yield lambda steps: None
        return
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=screen, transient=True, refresh_per_second=4, redirect_stdout=False
    ) as bar:
        task = bar.add_task(plain(label).plain, total=total)
        yield lambda steps: bar.advance(task, steps)
