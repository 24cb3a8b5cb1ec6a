"""A run on one screen: the verdict, the figures, and divergence by frame."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text

from reports.events import MOST_NAMED, placed_events
from reports.run_tables import run_tables
from reports.terminal.plot import LEVEL, Scale, Strip
from reports.terminal.screen import COLOURS, as_text, plain
from reports.terminal.table import fitted
from reports.terminal.titles import panel_title, peak
from reports.trend_words import trend_sentences
from reports.words import subtitle, verdicts
from testbed.measures.error import ERROR_CAP, Score, divergence, errors, scores
from testbed.measures.holding import confidently_wrong
from testbed.measures.judging import judged_by_drift
from testbed.model.event_words import event_name
from testbed.model.run import Run
from testbed.trackers.registry import without_oracle

_SCREEN = 23  # lines, and one for the prompt
_LEAST_ROWS, _MOST_ROWS = 3, 10  # of a plot


def run_report(run: Run, width: int = 80, details: bool = False) -> RenderableType:
    found = scores(run)
    opening = trend_sentences(found) + verdicts(run, found)
    parts: list[RenderableType] = [plain(line, "bold") for line in opening]
    parts.append(plain(subtitle(run), "dim"))
    parts += map(fitted, run_tables(run, found, details))
    shown = {name: found[name] for name in without_oracle(found)}
    # The plots take what is left of the screen, so that the verdict stays on it.
    used = as_text(Group(*parts)).count("\n") + 2 * len(shown) + 1 + 2 * bool(run.events)
    rows = min(max((_SCREEN - used) // len(shown), _LEAST_ROWS), _MOST_ROWS)
    gap = [""] * (used + rows * len(shown) < _SCREEN)
    return Group(*parts, *gap, *plots(run, shown, width, rows=rows))


def plots(
    run: Run,
    found: dict[str, Score],
    width: int = 80,
    own_error: bool = False,
    rows: int = _MOST_ROWS,
    confidence: bool = False,
) -> Iterator[Text]:
    """A panel a tracker: its divergence, or its own error where asked or the verdict rests on that.

    With `confidence`, the frames in which it is confidently wrong are marked.
    """
    own_error = own_error or any(judged_by_drift(run, name) for name in found)
    threshold = run.scenario.onset.threshold
    values = {n: errors(run, n).error if own_error else divergence(run, n) for n in found}
    scale = Scale.fitting(values.values(), rows, max(ERROR_CAP, 2 * threshold))
    strip = Strip(run.frames[0], run.frames[-1], width, scale)
    level = threshold if scale.labelled(threshold) else None
    for (name, score), colour in zip(found.items(), cycle(COLOURS)):
        own, hidden = errors(run, name), run.seen_by(name).hidden
        onset = (score.drift_onset if own_error else score.onset).frame
        births = [n.frame for n in run.tracks[name].neurons or [] if not n.marked]
        astray = run.frames[confidently_wrong(run, name)].tolist() if confidence else []
        kinds = [
            (run.frames[hidden].tolist(), "~", "dim", "hidden"),
            (births, "+", colour, "neuron born"),
            (run.frames[own.scored & np.isnan(own.error)].tolist(), "x", "red", "lost"),
            (astray, "!", "bold red", "overconfident"),
            ([] if onset is None else [onset], "▲", "bold red", "drift " * own_error + "onset"),
        ]
        key = [f"{symbol} {meaning}" for at, symbol, _, meaning in kinds[::-1] if at]
        key += [f"{LEVEL} {threshold:g} px"] * (level is not None)
        title = f"{'error' if own_error else 'divergence'}, px"
        yield from panel_title(name, colour, title, peak(scale, values[name]) + key, width)
        drawn = own.scored | hidden
        yield from strip.curve(run.frames[drawn], values[name][drawn], colour, level)
        yield strip.markers(kind[:3] for kind in kinds)
    yield from _events(run, strip)
    yield strip.axis("frame")
    yield from _event_key(run)


def _events(run: Run, strip: Strip) -> Iterator[Text]:
    if placed := placed_events(run):
        symbols = "123456789" if len(placed) <= MOST_NAMED else "•" * len(placed)
        pairs = zip(placed, symbols, strict=False)
        yield strip.spans("events", [(e.first, e.last, e.first, symbol) for e, symbol in pairs])


def _event_key(run: Run) -> Iterator[Text]:
    if len(run.events) > MOST_NAMED:
        yield plain(f"• {len(run.events):,} events; --json lists them", "dim")
    elif run.events:
        names = map(event_name, run.events)
        yield plain("; ".join(f"{n}: {name}" for n, name in enumerate(names, 1)), "dim")
