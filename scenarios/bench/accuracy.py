"""Ranks trackers on scenarios and recorded clips."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from reports.words import count
from scenarios import catalogue
from testbed.experiments.benchmark import Protocol, Result, benchmark
from testbed.experiments.clips import find_clips
from testbed.experiments.findings import Sheet
from testbed.experiments.workers import Workers
from testbed.model.scenario import Scenario
from testbed.trackers.registry import PEERS

Job = tuple[Scenario, int, Protocol]
KEY = (
    "δ average is at the picture's own resolution. The next two columns are the shares of hidden "
    "frames called lost, and of answers within twice their stated uncertainty."
)

Results = dict[str, list[dict[str, Result]]]  # by scene or clip, then a seed each


def nose_scenarios() -> list[Scenario]:
    """The ready ones, less those that add only a clock or loose marks to an easy flight."""
    ready = (catalogue.load(name) for name in catalogue.SCENARIOS)
    return [
        each
        for each in ready
        if each.target.tag == "nose"
        and each.target.shape != "blob"
        and not (each.clock.service or each.marks.scatter)
    ]


def entries(names: Sequence[str]) -> list[Scenario]:
    """Each name is a scenario, or a folder of clips."""
    found = []
    for name in names:
        if not catalogue.has(name) and Path(name).is_dir():
            found += [
                Scenario(name=n).on_video(*files) for n, files in find_clips(Path(name)).items()
            ]
        else:
            found.append(catalogue.load(name))
    return found or nose_scenarios()


def jobs_for(scenarios: Iterable[Scenario], seeds: range, protocol: Protocol) -> list[Job]:
    """A recording is the same under every seed, so it runs once."""
    return [(s, seed, protocol) for s in scenarios for seed in seeds[: 1 if s.recording else None]]


def conditions(jobs: Sequence[Job]) -> str:
    scenarios = {scenario.name: scenario for scenario, _, _ in jobs}.values()
    clips, protocol = sum(bool(each.recording) for each in scenarios), jobs[0][2]
    parts = [f"{count(clips, 'clip')} with a reference"] * bool(clips)
    if scenes := len(scenarios) - clips:
        seeds = count(len({seed for _, seed, _ in jobs}), "seed")
        parts.append(f"{count(scenes, 'scene')} × {seeds}{' in H.264' * protocol.h264}")
    marks = count(protocol.mark_count or 1, "mark")
    if protocol.mark_every:
        marks = f"a mark every {count(protocol.mark_every, 'frame')}"
    return f"{' and '.join(parts)}, from {marks}"


def rank(jobs: Sequence[Job], workers: int | None, progress: Callable[[int], None]) -> list[Sheet]:
    finished = {}
    with Workers(workers) as pool:
        for place, found in pool.map(_work, enumerate(jobs)):
            finished[place] = found
            progress(1)
    results: Results = {}
    for place, (scenario, _, _) in enumerate(jobs):
        results.setdefault(scenario.name, []).append(finished[place])
    if not any(each.score.scored for found in finished.values() for each in found.values()):
        raise InputError(
            "every frame with a reference is given as a mark, so none is left to score"
        )
    trackers = sorted(finished[0], key=lambda name: _overall(results, name, _capped) or 0)
    return [_ranking(results, trackers), _by_scene(results, trackers)]


def _work(numbered: tuple[int, Job]) -> tuple[int, dict[str, Result]]:
    place, job = numbered
    return place, benchmark(*job)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def _capped(result: Result) -> float | None:
    return result.score.capped


def _lost_while_hidden(result: Result) -> float | None:
    score = result.score
    return score.lost_while_hidden / score.hidden if score.hidden else None


def _overall(results: Results, name: str, figure: Callable[[Result], float | None]) -> float | None:
    """Every scene counts alike, however many seeds it has."""
    return _mean(_mean(figure(seed[name]) for seed in seeds) for seeds in results.values())


def _ranking(results: Results, trackers: list[str]) -> Sheet:
    figures: dict[str, Callable[[Result], float | None]] = {
        "capped error, px": _capped,
        "δ average": lambda each: each.score.delta_average,
        "lost if hidden": _lost_while_hidden,
        "within 2u": lambda each: each.covered,
        "µs a frame": lambda each: each.seconds * 1e6,
    }
    return Sheet(
        "Ranking",
        ["tracker", *figures],
        [[name, *(_overall(results, name, f) for f in figures.values())] for name in trackers],
    )


def _by_scene(results: Results, trackers: list[str]) -> Sheet:
    ours = [name for name in trackers if name not in PEERS]
    others = [name for name in trackers if name in PEERS]
    rows: list[list[str | float | None]] = []
    for scene, seeds in results.items():
        errors = {name: _overall({scene: seeds}, name, _capped) for name in trackers}
        best = min(others, key=lambda name: errors[name] or 0, default=None)
        rows.append(
            [scene, *(errors[name] for name in ours), *([errors[best], best] if best else [])]
        )
    return Sheet(
        "Capped error, px", ["scene", *ours, *(["best peer", "which"] if others else [])], rows
    )
