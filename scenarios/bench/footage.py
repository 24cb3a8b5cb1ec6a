"""How hard each corpus's pictures are, so that scenes can be set beside real clips."""

from collections.abc import Sequence

import numpy as np

from scenarios.bench.corpora import Entry
from testbed.experiments.benchmark import Protocol, opened
from testbed.experiments.findings import Findings, Sheet
from testbed.measures.difficulty import Difficulty, difficulty

_PERCENTILES = (10, 50, 90)
_KEY = (
    "Each cell is the 10th, 50th and 90th percentile over the clips or runs. Sizes and steps are "
    "in pixels; contrast, noise, grain and colour in levels of 255."
)


def measure(protocol: Protocol, entry: Entry) -> Difficulty:
    with opened(entry.scenario, entry.seed or 0, protocol) as sequence:
        return difficulty(sequence.source, sequence.reference)


def findings(entries: Sequence[Entry], measured: Sequence[Difficulty]) -> Findings:
    corpora: dict[str, list[Difficulty]] = {}
    results = []
    for entry, found in zip(entries, measured, strict=True):
        corpora.setdefault(entry.corpus, []).append(found)
        place = {"corpus": entry.corpus, "scene": entry.scenario.name, "seed": entry.seed}
        results.append(place | {"set_aside": entry.set_aside} | vars(found))
    columns = [_column(each) for each in corpora.values()]
    rows: list[list[str | float | None]] = [
        [name, *(column[name] for column in columns)] for name in columns[0]
    ]
    return Findings([_KEY], [Sheet("The footage", ["", *corpora], rows)], results=results)


def _column(measured: list[Difficulty]) -> dict[str, str]:
    figures = {name: np.array([vars(d)[name] for d in measured]) for name in vars(measured[0])}
    spreads = {
        name.replace("_", " "): " ".join(map(_short, np.percentile(np.abs(values), _PERCENTILES)))
        for name, values in figures.items()
    }
    return spreads | {
        "bright on dark": f"{np.mean(figures['contrast'] > 0):.0%}",
        "in colour": f"{np.mean(figures['colour'] > 1):.0%}",
    }


def _short(value: float) -> str:
    return f"{value:.{0 if value >= 10 else 1 if value >= 2 else 2}f}"
