"""A study of one setting as curves with their bands, and of two as grids."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reports.words import pixels
from testbed.experiments.studies import Study
from testbed.experiments.studies.influence import are_numbers, values_of
from testbed.experiments.studies.results import Summary
from testbed.measures.statistics import Interval
from testbed.parts.text import setting_text


class Measure(NamedTuple):
    name: str
    unit: str
    of: Callable[[Summary], Interval | None]
    factor: float = 1  # from the summary's figure to the unit

    def text(self, value: float) -> str:
        if np.isnan(value):
            return "-"
        return f"{value:.0f}%" if self.unit == "%" else pixels(value)


ERROR = Measure("capped error", "px", lambda summary: summary.error)


def share_diverged(study: Study) -> Measure:
    name = f"runs that {'drift' if study.drift else 'diverge'}"
    return Measure(name, "%", lambda summary: summary.diverged, 100)


def median_onset(study: Study) -> Measure:
    last = max((r.score.last_frame for c in study.cells for r in c.rows if r.score), default=0)

    def of(summary: Summary) -> Interval | None:
        curve = summary.survival
        if curve.median is None:
            return None
        # With no upper bound, the band reaches as far as the runs do.
        return Interval(curve.median, curve.median_low, curve.median_high or last)

    return Measure(f"median {'drift ' * study.drift}onset", "frame", of)


@dataclass(frozen=True, eq=False)
class Axis:
    """A setting's values, and where they stand."""

    key: str
    labels: list[str]
    places: np.ndarray
    ordered: bool  # they are numbers, so a line may join them
    logarithmic: bool = False

    @property
    def title(self) -> str:
        return self.key + " (log scale)" * self.logarithmic


def axis_of(study: Study, key: str) -> Axis:
    """Numbers are on a log scale where that spaces them clearly more evenly."""
    values = values_of(study, key)
    labels = [setting_text(value) for value in values]
    if not are_numbers(values):
        return Axis(key, labels, np.arange(len(values), dtype=float), False)
    places = np.array(values, dtype=float)
    if len(places) > 2 and places[0] > 0 and 2 * _uneven(np.log(places)) < _uneven(places):
        return Axis(key, labels, np.log(places), True, True)
    return Axis(key, labels, places, True)


def figures(study: Study, tracker: str, measure: Measure) -> np.ndarray:
    """Values, lows and highs, each with an axis for every setting. NaN where there is none."""
    places = [{repr(v): at for at, v in enumerate(values_of(study, key))} for key in study.keys]
    found = np.full((*map(len, places), 3), np.nan)
    for cell in study.cells:
        if interval := measure.of(study.summary(cell, tracker)):
            pairs = zip(places, study.keys, strict=True)
            found[tuple(at[repr(cell.values[key])] for at, key in pairs)] = np.array(
                interval, float
            )
    return measure.factor * np.moveaxis(found, -1, 0)


def _uneven(places: np.ndarray) -> float:
    return float(np.diff(places).std() / np.ptp(places))
