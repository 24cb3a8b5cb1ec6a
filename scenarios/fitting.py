"""Fits the anchored tracker's constants, and measures what each of its mechanisms is worth.

    python -m scenarios.fitting nose solid field troubles recorded --set-aside sky --loose lab

Corpora are named as for `rbftrack bench`, and clips that are set aside are never used. All frames
are held in memory.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from rbfcore.anchored import AnchoredTracker
from rbfcore.anchored.constants import FITTED, Constants
from scenarios.bench.corpora import Entry, Selection
from testbed.engine.passes import Assignment, follow
from testbed.engine.sequence import open_scenario
from testbed.experiments.benchmark import Whole
from testbed.measures.error import ERROR_CAP, errors
from testbed.measures.holding import Holding, holding
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.source import Frame

NAME = "anchored"
PROBE, STEP = 0.12, 0.015  # of a constant's range, on a logarithmic scale
BATCH = 24  # pairs of runs in a step
SLIP = 0.5  # px by which a click is moved, where the reference is too rough to mind
COVERED = 0.95  # share of errors that twice the uncertainty should cover

WITHOUT: Mapping[str, Mapping[str, float]] = {
    "nothing": {},
    "the backdrop": {"ground_slack": 0},
    "the clutter's bar": {"clutter": 0},
    "rivals": {"rival_cost": 0},
    "parting": {"parting_change": math.inf},
    "the round template": {"round_share": 0},
    "the recent template": {"template_rate": 0},
    "the usual look": {"rise": 0, "corner_rise": 0, "return_rise": 0},
    "vouching": {"vouch_below": 0},
    "the worth of a fit": {"fit": 0},
    "the lone spot": {"lone": 0},
    "the body": {"least_grip": math.inf},
    "reviews": {"leap": math.inf, "astray_speed": 0, "recognised_within": -math.inf},
    "the tip's shift": {"tip_share": 0},
    "the silhouette": {"plain_below": 0},
    "the limit on drift": {"adrift": math.inf},
    "doubt after a slide": {"slide_speed": 0},
    "doubt on an arc": {"unseen_turn": math.inf},
    "centring": {"centre_doubt": math.inf},
    "colour": {"own_hue": math.inf},
}

_SCENARIO = Scenario(trackers=(NAME,)).resolved()
_LOW, _HIGH = np.log([each.metadata["range"] for each in fields(Constants)]).T


@dataclass(frozen=True)
class Result:
    holding: Holding
    capped: float | None  # None where the reference has boxes
    miscalibration: float  # the pinball loss of the logarithm of the uncertainty

    @property
    def loss(self) -> float:
        """In points of held share. Wrong is worse than lost, and confidently wrong is worst."""
        shares = self.holding
        faults = (shares.lost or 0) + 2 * (shares.wrong or 0) + 2 * (shares.confidently_wrong or 0)
        precision = 0 if self.capped is None else 15 * math.log(self.capped + 0.2)
        return 100 * faults + precision + 40 * self.miscalibration


class Sample(Whole):
    """A clip or a scene, decoded or drawn once."""

    def __init__(self, entry: Entry) -> None:
        sequence = open_scenario(entry.scenario, entry.seed or 0)
        super().__init__(sequence.source)
        self.corpus, self.loose, self.numbers = entry.corpus, entry.loose, sequence.numbers
        self.reference: Reference = sequence.reference
        frames = sequence.frames()
        self.held = list(frames if entry.scenario.recording else map(self._frame, frames))

    def frames(self, start: int = 0, stop: int | None = None, step: int = 1) -> Iterator[Frame]:
        return iter(self.held)

    def run(self, constants: Constants, slip: Sequence[float] = (0, 0)) -> Result:
        AnchoredTracker.constants, reference = constants, self.reference
        is_boxed = reference.sizes is not None and not np.isnan(reference.sizes).all()
        is_rough = is_boxed or self.loose
        x, y = (reference.xy[0] + is_rough * np.asarray(slip)).tolist()
        tracker = {NAME: Assignment(_SCENARIO.tracker(NAME), {self.numbers.start: (x, y)})}
        run = follow(
            _SCENARIO, 0, self, self.numbers, tracker, reference=reference, keep_going=True
        )
        found = errors(run, NAME)
        shares = holding(run, NAME, reference.sizes_at(run.frames), self.loose)
        if run.tracks[NAME].failure:
            return Result(Holding(0, 1, 0, 0), None if is_boxed else ERROR_CAP, 0)
        error = found.error[found.scored]
        over = np.log((error + 0.05) / (2 * found.uncertainty[found.scored] + 0.05))
        pinball = np.nan_to_num(np.maximum(COVERED * over, (COVERED - 1) * over))
        capped = None if is_boxed or not len(error) else float(np.fmin(error, ERROR_CAP).mean())
        return Result(shares, capped, 0 if is_rough or not len(error) else float(pinball.mean()))


def fit(samples: Sequence[Sample], start: Constants, steps: int, seed: int) -> Iterator[Constants]:
    """Stochastic descent by simultaneous perturbation; it gives the constants after each step.

    Most clips are held whatever the constants, so those whose loss has varied are drawn oftener.
    """
    rng = np.random.default_rng(seed)
    place = ((np.log(list(asdict(start).values())) - _LOW) / (_HIGH - _LOW)).clip(0, 1)
    variation = np.full(len(samples), 10.0)
    mean = place
    for step in range(steps):
        slopes = []
        for index in rng.choice(len(samples), BATCH, p=variation / variation.sum()):
            probe, slip = rng.choice([-PROBE, PROBE], len(place)), rng.normal(0, SLIP, 2)
            ahead, behind = (samples[index].run(_at(place + p), slip).loss for p in (probe, -probe))
            variation[index] += 0.4 * (min(abs(ahead - behind), 30) + 0.3 - variation[index])
            # One lost clip must not outweigh a whole batch.
            slopes.append(np.arcsinh((ahead - behind) / 10) * probe)
        slope = np.sum(slopes, axis=0) / (np.linalg.norm(slopes, axis=0) + 1e-12)
        place = (place - STEP * slope).clip(0, 1)
        mean = mean + (place - mean) * 3 / (
            step + 3
        )  # the later steps' mean has less of their noise
        yield _at(mean)


def _at(place: np.ndarray) -> Constants:
    values = np.exp(_LOW + place.clip(0, 1) * (_HIGH - _LOW))
    return Constants(*(float(f"{value:.3g}") for value in values))


def figures(samples: Sequence[Sample], constants: Constants) -> str:
    """For each corpus: held and confidently wrong in per cent, and the capped error."""
    cells = []
    for corpus in dict.fromkeys(sample.corpus for sample in samples):
        results = [sample.run(constants) for sample in samples if sample.corpus == corpus]
        rows = [(r.holding.held, r.holding.confidently_wrong, r.capped) for r in results]
        held, wrong, capped = (
            np.ma.masked_invalid(np.array(rows, float)).mean(axis=0).filled(np.nan)
        )
        cells.append(f"{corpus} {100 * held:.1f} {100 * wrong:.1f} {capped:.2f}")
    return " | ".join(cells)


def main(
    names: Annotated[list[str] | None, typer.Argument(help="Folders, scenarios, suites.")] = None,
    set_aside: Annotated[list[Path] | None, typer.Option(help="A folder, less a third.")] = None,
    loose: Annotated[list[Path] | None, typer.Option(help="A folder of rough references.")] = None,
    seed: Annotated[int, typer.Option(help="Of the scenes, and of the search.")] = 1,
    steps: Annotated[int, typer.Option(help=f"Of {BATCH} pairs of runs each.")] = 100,
    ablate: Annotated[bool, typer.Option(help="Take out each mechanism, and fit none.")] = False,
) -> None:
    chosen = Selection(names or [], loose or [], set_aside or [], True, range(seed, seed + 1), {})
    samples = [Sample(entry) for entry in chosen.entries([NAME], "nose")]
    if ablate:
        for mechanism, changes in WITHOUT.items():
            typer.echo(f"without {mechanism}: {figures(samples, replace(FITTED, **changes))}")
        return
    typer.echo(f"before: {figures(samples, FITTED)}")
    *_, constants = FITTED, *fit(samples, FITTED, steps, seed)
    typer.echo(f"after: {figures(samples, constants)}\n{constants}")


if __name__ == "__main__":
    typer.run(main)
