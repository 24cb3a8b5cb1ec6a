"""A hunt: each kind of failure with its plot and its command, or else what was covered."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from reports.hunt_words import (
    failure_details,
    failure_sentence,
    hunt_caveats,
    hunt_subtitle,
    hunt_tally,
    hunt_verdict,
    tried_text,
)
from reports.terminal.run import plots
from reports.terminal.screen import plain
from reports.terminal.table import FittedTable
from reports.words import printable
from testbed.experiments.hunting import Hunt
from testbed.measures.error import score

_PLOT_ROWS = 5


def hunt_report(hunt: Hunt, width: int = 80) -> RenderableType:
    parts: list[RenderableType] = [plain(hunt_verdict(hunt), "bold")]
    parts += plain(hunt_subtitle(hunt), "dim"), plain(hunt_tally(hunt), "dim")
    for number, failure in enumerate(hunt.failures, 1):
        if not hunt.always_fails:
            parts += ["", plain(f"{number}. {failure_sentence(hunt, failure)}", "bold")]
        parts.append(plain(failure_details(failure)))
        if run := failure.run:
            found = {hunt.tracker: score(run, hunt.tracker)}
            parts += plots(run, found, width, True, _PLOT_ROWS, hunt.limits.confident)
        parts.append(_command(failure.replay))
    if not hunt.failures:
        parts += _coverage(hunt)
    if caveats := list(hunt_caveats(hunt)):
        parts += ["", *map(plain, caveats)]
    return Group(*parts)


def _command(command: str) -> Text:
    """On one line, to be copied."""
    return Text(printable(command), "cyan", no_wrap=True, overflow="ignore")


def _coverage(hunt: Hunt) -> Iterator[RenderableType]:
    yield ""
    rows = ([each.axis.key, tried_text(each), f"{each.runs:,}"] for each in hunt.coverage)
    yield FittedTable(["setting", "tried", "runs"], rows, 2)
    yield ""
    if hunt.pairs is not None:
        yield f"Of all pairs of these settings, {hunt.pairs:.0%} were changed in one run."
    if near := hunt.nearest:
        yield f"The nearest run came {min(near.nearness, 0.99):.0%} of the way to failing:"
        yield _command(near.replay)
