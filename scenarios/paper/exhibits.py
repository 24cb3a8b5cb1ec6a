"""The paper's tables, with its published figures beside ours, and its figures."""

import warnings

import numpy as np

from scenarios.paper.trials import Trials
from testbed.experiments.findings import Chart, Sheet

# Mean, standard deviation and maximum. Table 2's radius-weighted 1.2 is from the conclusion.
_TABLE_1 = {1: (2.7, 2.2, 14), 4: (2.9, 1.3, 9), 7: (2.5, 1.2, 8), 19: (2.7, 1.3, 8)}
_CONTINUOUS = {1: "no", 4: "no", 7: "yes", 19: "yes"}
_TABLE_2 = {
    "average": (2.3, 1.3, 8),
    "median": (2.9, 1.4, 9),
    "radius": (2.5, 1.2, 7),
    "youth": (2.4, 1.3, 8),
}
_TABLE_3 = {0: (2.6, 2.2, 13), 1: (3.5, 2.0, 14), 2: (3.1, 1.9, 13), 3: (3.1, 1.9, 13)}


def tables(trials: Trials) -> list[Sheet]:
    sources = ["marks"] if trials.recorded else ["marks", "truth"]
    headings = ["paper", *(f"ours, to {source}" for source in sources)]

    def row(group: str, key: object, published: tuple[float, ...]) -> list[str | float | None]:
        ours = [
            [
                float(_over_seeds(trials.figures(f"{group} {key}", m, source)))
                for m in ("mean", "std", "max")
            ]
            for source in sources
        ]
        cells = [f"{m:.1f} {std:4.1f} {most:4.0f}" for m, std, most in [list(published), *ours]]
        return [str(key or "none"), *(cell.replace("nan", "  -") for cell in cells)]

    def continuity(neurons: int) -> str:
        ours = trials.figures(f"neurons {neurons}", "continuous").mean()
        return f"{_CONTINUOUS[neurons]}; ours {ours:4.0%}"

    measures = "mean, std and max error in px"
    return [
        Sheet(
            f"Table 1, the oracle's size: {measures}",
            ["neurons", *headings, "continuous"],
            [[*row("neurons", n, figures), continuity(n)] for n, figures in _TABLE_1.items()],
        ),
        Sheet(
            f"Table 2, coordinate methods (7 neurons, D=1): {measures}",
            ["method", *headings],
            [row("method", *each) for each in _TABLE_2.items()],
        ),
        Sheet(
            f"Table 3, the tracker's counterexamples: {measures}",
            ["D", *headings],
            [row("D", *each) for each in _TABLE_3.items()],
        ),
    ]


def charts(trials: Trials) -> list[Chart]:
    def chart(title: str, field: str, names: dict[str, str]) -> Chart:
        curves = {
            label: _over_seeds(np.array([getattr(each, field) for each in trials[name]]))
            for label, name in names.items()
        }
        return Chart(title, trials[next(iter(names.values()))][0].frames, curves)

    symmetric = {"tracker": "blob average", "oracle": "blob oracle"}
    return [
        chart("Figure 2, a symmetric target: mean error, px", "error", symmetric),
        chart("Figure 3: mean error, px", "error", {"whole aircraft": "whole", "nose": "nose"}),
        chart("Figure 4: mean divergence, px", "divergence", {"tracker less oracle": "figure 4"}),
    ]


def _over_seeds(values: np.ndarray) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):  # a frame that no seed scored stays NaN
        return np.nanmean(values, axis=0)
