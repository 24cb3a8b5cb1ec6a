"""The console, and the look that all terminal reports share."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console, RenderableType
from rich.containers import Lines
from rich.text import Text

from reports.words import printable

COLOURS = ("dark_orange", "deep_sky_blue1", "green3", "orchid", "gold3", "turquoise2")
_INTERVAL = re.compile(r" \[[^][ ]+, [^][ ]+\]")
_TIE = "\ue000"  # stands for a space while lines are broken; `printable` lets none through


class _Sentence(Text):
    """Its lines never break between a figure and the end of its interval."""

    def wrap(self, *arguments: Any, **options: Any) -> Lines:
        tied = self.copy()
        tied.plain = _INTERVAL.sub(lambda found: found[0].replace(" ", _TIE), self.plain)
        lines = tied.wrap(*arguments, **options)
        for line in lines:
            line.plain = line.plain.replace(_TIE, " ")
        return lines


def console(**options: Any) -> Console:
    """Markup is off, so that names from users' files stay text."""
    return Console(markup=False, emoji=False, highlight=False, **options)


def plain(text: object, style: str = "") -> Text:
    """Text that cannot steer the terminal, whoever wrote it."""
    return _Sentence(printable(text), style)


def tell(message: str, wrapped: bool = False) -> None:
    """A line for the person, on standard error, beside the result."""
    console(stderr=True).print(plain(message), soft_wrap=not wrapped)


def as_text(report: RenderableType) -> str:
    screen = console(width=80, color_system=None)
    with screen.capture() as capture:
        screen.print(report, crop=False)
    return capture.get()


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
