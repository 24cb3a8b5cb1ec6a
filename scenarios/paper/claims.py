"""The paper's claims, each as ranges in which measured figures must lie."""

from collections.abc import Iterable

import numpy as np

from rbfcore.paper import METHODS
from scenarios.paper.trials import Outcome, Trials
from testbed.experiments.findings import Claim, Evidence
from testbed.measures.statistics import Interval, mean, share

ALIKE = 0.5  # px; a smaller gap counts as no difference


def judge(trials: Trials) -> list[Claim]:
    tests = (_symmetry, _nose, _neurons, _methods, _counterexamples, _long_run, _instability)
    return [test(trials) for test in tests]


def _mean(values: Iterable[float]) -> Interval | None:
    return mean([value for value in values if not np.isnan(value)])


def _share(outcomes: Iterable[object]) -> Interval | None:
    hits = [bool(outcome) for outcome in outcomes]
    return share(sum(hits), len(hits))


def _by_method(trials: Trials, group: str, measure: str) -> np.ndarray:
    return np.array([trials.figures(f"{group} {method}", measure) for method in METHODS])


def _error_over(outcome: Outcome, first: float, last: float) -> float:
    """The mean error between two shares of the run's length."""
    part = outcome.error[round(first * len(outcome.error)) : round(last * len(outcome.error))]
    return float(np.nanmean(part)) if not np.isnan(part).all() else np.nan


def _symmetry(trials: Trials) -> Claim:
    means = _by_method(trials, "blob", "mean")
    gap = means[0] - trials.figures("blob oracle", "mean")
    return Claim(
        "On a symmetric target the methods don't differ, and tracker and oracle agree.",
        [
            Evidence("worst less best method, px", _mean(np.ptp(means, axis=0)), high=ALIKE),
            Evidence("tracker less oracle, px", _mean(gap), -ALIKE, ALIKE),
        ],
        "The tracker keeps the error of one mark, where the oracle averages several.",
    )


def _nose(trials: Trials) -> Claim:
    gap = trials.figures("whole", "capped") - trials.figures("nose", "capped")
    return Claim(
        "The nose tracks better than the whole aircraft.",
        [Evidence("whole less nose, capped px", _mean(gap), low=0)],
    )


def _neurons(trials: Trials) -> Claim:
    def continuous(neurons: int) -> Interval | None:
        return _share(trials.figures(f"neurons {neurons}", "continuous"))

    gain = trials.figures("neurons 7", "mean") - trials.figures("neurons 19", "mean")
    return Claim(
        "With 1 or 4 expert neurons continuity breaks, with 7 it holds, and more bring little.",
        [
            Evidence("share continuous with 1", continuous(1), high=0.5),
            Evidence("share continuous with 4", continuous(4), high=0.5),
            Evidence("share continuous with 7", continuous(7), low=0.5),
            Evidence("gain from 7 to 19, px", _mean(gain), high=ALIKE),
        ],
    )


def _methods(trials: Trials) -> Claim:
    spread = np.ptp(_by_method(trials, "method", "mean"), axis=0)
    deviations = dict(zip(METHODS, _by_method(trials, "method", "std"), strict=True))
    return Claim(
        "The four coordinate methods differ by under 1 px, and radius weighting spreads least.",
        [
            Evidence("worst less best method, px", _mean(spread), high=1),
            *(
                Evidence(f"std, {name} less radius, px", _mean(std - deviations["radius"]), low=0)
                for name, std in deviations.items()
                if name != "radius"
            ),
        ],
    )


def _counterexamples(trials: Trials) -> Claim:
    def change(measure: str) -> np.ndarray:
        with_them = np.mean([trials.figures(f"D {d}", measure) for d in (1, 2, 3)], axis=0)
        return with_them - trials.figures("D 0", measure)

    lead = -change("std") - np.ptp(_by_method(trials, "method", "std"), axis=0)
    return Claim(
        "Counterexamples lower the standard deviation, by more than the coordinate method does, "
        "and raise the mean.",
        [
            Evidence("change in std, px", _mean(change("std")), high=0),
            Evidence("that fall less the methods' range, px", _mean(lead), low=0),
            Evidence("change in mean, px", _mean(change("mean")), low=0),
        ],
    )


def _long_run(trials: Trials) -> Claim:
    def growth(name: str) -> np.ndarray:
        return np.array([_error_over(o, 2 / 3, 1) - _error_over(o, 0, 1 / 3) for o in trials[name]])

    frames = len(trials["long 0"][0].frames)
    extra = growth("long 2") - growth("long 0")
    return Claim(
        "Over a long sequence, counterexamples pass errors on.",
        [Evidence("growth with D=2 less without, px", _mean(extra), low=0)],
        f"Growth is the error in the last third of {frames} frames less that in the first.",
    )


def _instability(trials: Trials) -> Claim:
    runs = trials["figure 4"]
    diverged = [
        (run, onset, guided)
        for run, guided in zip(runs, trials["true births"], strict=True)
        if (onset := run.truth.onset.frame) is not None
    ]
    learned = (sum(frame < onset for frame in run.births) >= 2 for run, onset, _ in diverged)
    cured = (guided.truth.onset.frame is None for _, _, guided in diverged)
    # Frames 200 and 250 of 300, give or take five.
    at_200, at_250 = (
        np.array([_error_over(run, (frame - 5) / 300, (frame + 5) / 300) for run in runs])
        for frame in (200, 250)
    )
    note = "Frames 200 and 250 are taken as two thirds and five sixths of the clip."
    if not trials.recorded:
        note = "The flight was chosen to give an onset near 200, so that number is calibrated."
    return Claim(
        "After about 200 frames of agreement, erroneous neurons push the tracker about 4 px off "
        "by frame 250.",
        [
            Evidence("share that diverge", share(len(diverged), len(runs)), low=0.5),
            Evidence("of those, learned 2 or more first", _share(learned), low=0.5),
            Evidence("of those, cured by true births", _share(cured), low=0.5),
            Evidence("growth from frame 200 to 250, px", _mean(at_250 - at_200), low=0),
            Evidence("error at frame 250, px", _mean(at_250), 3, 5),
        ],
        note,
    )
