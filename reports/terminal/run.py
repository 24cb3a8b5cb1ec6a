"""A run on one screen: the verdict, the figures, and divergence by frame."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from reports.events import MOST_NAMED, placed_events
from reports.terminal.plot import Strip, round_up
from reports.terminal.screen import COLOURS, plain, table
from reports.trend_words import trend_sentences
from reports.words import onset_text, pixels, subtitle, verdicts
from testbed.measures.error import ERROR_CAP, Score, divergence, errors, scores
from testbed.measures.holding import confidently_wrong
from testbed.model.event_words import event_name
from testbed.model.run import Run
from testbed.trackers.registry import ORACLE, without_oracle

_PLOT_ROWS = 9  # shared among the trackers
_QUIET_ROWS = 3  # for one that has no onset


def run_report(run: Run, width: int = 80, details: bool = False) -> RenderableType:
    found = scores(run)
    opening = trend_sentences(found) + verdicts(run, found)
    parts: list[RenderableType] = [plain(line, "bold") for line in opening]
    parts.append(plain(subtitle(run), "dim"))
    tables = list(run_tables(run, found, details))
    # With a second table, blank lines and tall plots would push the verdict off the screen.
    gap, rows = ([""], _PLOT_ROWS) if len(tables) == 1 else ([], _PLOT_ROWS - 3)
    names = without_oracle(found)
    panels = plots(run, {name: found[name] for name in names}, width, height=rows)
    return Group(*parts, "", *tables, *gap, *panels)


def run_tables(run: Run, found: dict[str, Score], details: bool) -> Iterator[Table]:
    yield _accuracy(found)
    if any(score.missed or (score.latency or 0) > 1e-9 for score in found.values()):
        yield _timing(found)
    if run.scenario.is_steered:
        yield _pointing(found)
    if details:
        yield _details(found)


def plots(
    run: Run,
    found: dict[str, Score],
    width: int = 80,
    own_error: bool = False,
    height: int = _PLOT_ROWS,
    confidence: bool = False,
) -> Iterator[Text]:
    """A panel a tracker: its divergence, or its own error where asked or there is no oracle.

    With `confidence`, the frames in which it is confidently wrong are marked.
    """
    own_error = own_error or ORACLE not in run.tracks or ORACLE in found
    strip = Strip(run.frames[0], run.frames[-1], min(width, 120))
    threshold = run.scenario.onset.threshold
    limit = (np.linspace(run.frames[0], run.frames[-1], 49), np.tile([threshold, np.nan], 25)[:49])
    onsets = {n: (s.drift_onset if own_error else s.onset).frame for n, s in found.items()}
    quiet = list(onsets.values()).count(None) if len(found) > 1 else 0
    rows = max((height - _QUIET_ROWS * quiet) // max(len(found) - quiet, 1), _QUIET_ROWS)
    for (name, onset), colour in zip(onsets.items(), cycle(COLOURS)):
        own = errors(run, name)
        values = (own.error if own_error else divergence(run, name))[own.scored]
        frames = run.frames[own.scored]
        top = min(np.nanmax(values, initial=0), ERROR_CAP)
        low = math.floor(np.nanmin(values, initial=0))
        # Far under the threshold, leave it out and show the curve itself.
        high = max(math.ceil(top), threshold) if top > threshold / 2 else round_up(max(top, 0.01))
        births = [n.frame for n in run.tracks[name].neurons or [] if not n.marked]
        astray = run.frames[confidently_wrong(run, name)].tolist() if confidence else []
        kinds = [
            (run.frames[run.seen_by(name).hidden].tolist(), "~", "dim", "hidden"),
            (frames[np.isnan(own.error[own.scored])].tolist(), "x", "red", "lost"),
            (births, "+", colour, "neuron born"),
            (astray, "!", "bold red", "overconfident"),
            ([] if onset is None else [onset], "▲", "bold red", "onset"),
        ]
        key = "".join(f"   {symbol} {meaning}" for at, symbol, _, meaning in kinds[::-1] if at)
        key += f"   ··· {threshold:g} px" * (high >= threshold)
        title = "error" if own_error else "divergence"
        yield Text.assemble(plain(name, f"bold {colour}"), f": {title}, px", (key, "dim"))
        yield from strip.panel(
            [*[(*limit, "dim")] * (high >= threshold), (frames, values, colour)],
            low,
            high,
            _QUIET_ROWS if onset is None and len(found) > 1 else rows,
        )
        yield strip.markers(kind[:3] for kind in kinds)
    yield from _events(run, strip)
    yield strip.axis("frame")
    yield from _event_key(run)


def _events(run: Run, strip: Strip) -> Iterator[Text]:
    if placed := placed_events(run):
        symbols = "123456789" if len(placed) <= MOST_NAMED else "•" * len(placed)
        spans = [(e.first, e.last, symbol) for e, symbol in zip(placed, symbols, strict=False)]
        yield strip.spans("events", spans)


def _event_key(run: Run) -> Iterator[Text]:
    if len(run.events) > MOST_NAMED:
        yield plain(f"• {len(run.events):,} events; --json lists them", "dim")
    elif run.events:
        names = map(event_name, run.events)
        yield plain("; ".join(f"{n}: {name}" for n, name in enumerate(names, 1)), "dim")


def _accuracy(found: dict[str, Score]) -> Table:
    has_oracle = ORACLE in found
    return table(
        [
            "error, px",
            "mean",
            "std",
            "max",
            "lost",
            "continuous",
            "neurons",
            "onset",
            "drift onset",
        ],
        (
            [
                name,
                *map(pixels, (score.mean, score.std, score.max)),
                score.lost,
                "yes" if score.continuous else "no",
                "-" if score.neurons is None else score.neurons,
                onset_text(score.onset) if has_oracle and name != ORACLE else "-",
                onset_text(score.drift_onset),
            ]
            for name, score in found.items()
        ),
    )


def _timing(found: dict[str, Score]) -> Table:
    return table(
        ["clock", "latency, ms", "missed frames", "error on processed frames"],
        (
            [name, f"{1000 * (score.latency or 0):.1f}", score.missed, pixels(score.processed_mean)]
            for name, score in found.items()
            if name != ORACLE
        ),
    )


def _pointing(found: dict[str, Score]) -> Table:
    return table(
        ["mount", "pointing error, px", "in view", "tag leaves the picture"],
        (
            [name, pixels(score.pointing), f"{score.in_view or 0:.0%}", score.left_view or "never"]
            for name, score in found.items()
        ),
    )


def _details(found: dict[str, Score]) -> Table:
    return table(
        ["", "capped", "Euclidean", "bias x, y", "jitter x, y", "δ avg", "occlusion acc."],
        (
            [
                name,
                pixels(score.capped),
                pixels(score.euclidean),
                f"{pixels(score.bias_x)} {pixels(score.bias_y)}",
                f"{pixels(score.jitter_x)} {pixels(score.jitter_y)}",
                *(
                    "-" if share is None else f"{share:.0%}"
                    for share in (score.delta_average, score.occlusion_accuracy)
                ),
            ]
            for name, score in found.items()
        ),
    )
