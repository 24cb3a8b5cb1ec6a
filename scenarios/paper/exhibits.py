"""The paper's tables, with its published figures beside ours, and its figures."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scenarios.paper import published
from scenarios.paper.trials import Trials
from testbed.experiments.findings import Chart, ErrorTable, Sheet, Trajectories

_MEASURES = "mean, std and max error in px"


def error_tables(trials: Trials, recorded: bool) -> list[ErrorTable]:
    def table(title: str, heading: str, group: str, papers: Mapping[Any, Any]) -> ErrorTable:
        figures = {"paper": np.array(list(papers.values()), float)}
        for source in ["marks"] if recorded else ["marks", "truth"]:
            by_seed = [
                [trials.figures(f"{group} {key}", m, source) for m in ("mean", "std", "max")]
                for key in papers
            ]
            figures[f"ours, to {source}"] = _quietly(np.nanmean, by_seed, axis=2)
        return ErrorTable(title, heading, [str(key or "none") for key in papers], figures)

    return [
        table("Table 1, the oracle's size", "neurons", "neurons", published.TABLE_1),
        table(
            "Table 2, coordinate methods (7 neurons, D=1)", "method", "method", published.TABLE_2
        ),
        table("Table 3, counterexamples (the tracker)", "D", "D", published.TABLE_3),
    ]


def sheets(tables: Sequence[ErrorTable], by_radius: Sequence[Trials]) -> list[Sheet]:
    sizes = published.CONTINUOUS
    rows: list[list[str | float | None]] = []
    rows.append(["paper", *("yes" if holds else "no" for holds in sizes.values())])
    for each in by_radius:
        shares = (each.figures(f"neurons {n}", "continuous").mean() for n in sizes)
        rows.append([f"{each.radius} px", *(f"{share:.0%}" for share in shares)])
    title = "Table 1's continuity, by radius and neurons: share of seeds with no lost frame"
    return [*map(_sheet, tables), Sheet(title, ["radius", *map(str, sizes)], rows)]


def _sheet(table: ErrorTable) -> Sheet:
    def cell(mean: float, std: float, most: float) -> str:
        return f"{mean:.1f} {std:4.1f} {most:4.0f}".replace("nan", "  -")

    rows: list[list[str | float | None]] = [
        [name, *(cell(*figures[row]) for figures in table.figures.values())]
        for row, name in enumerate(table.rows)
    ]
    return Sheet(f"{table.title}: {_MEASURES}", [table.heading, *table.figures], rows)


def trajectories(trials: Trials, blob_frames: int) -> list[Trajectories]:
    drawn, frames = trials.seeds[0].trajectories, trials.seeds[0].figure_4.frames
    return [
        Trajectories(
            "Figure 2, seed 0", np.arange(blob_frames), {"symmetric target": drawn["blob average"]}
        ),
        Trajectories(
            "Figure 3, seed 0", frames, {"whole aircraft": drawn["whole"], "nose": drawn["D 0"]}
        ),
    ]


def figure_4(trials: Trials) -> Chart:
    curves = [seed.figure_4.curve for seed in trials.seeds]
    low, middle, high = _quietly(np.nanpercentile, curves, q=(10, 50, 90), axis=0)
    points = (
        (0, 0),
        (published.AGREES_UNTIL, 0),
        (published.LATER_FRAME, published.LATER_DIVERGENCE),
    )
    return Chart(
        "Figure 4: median divergence, px",
        trials.seeds[0].figure_4.frames,
        {"tracker less oracle": middle},
        band=(low, high),
        published=[(trials.frame(frame), value) for frame, value in points],
    )


def _quietly(statistic: Any, values: object, **how: object) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):  # what no seed scored stays NaN
        return np.asarray(statistic(values, **how))
