"""The paper's claims, each as ranges in which measured figures must lie."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rbfcore.paper import METHODS
from scenarios.paper import published
from scenarios.paper.trials import Trials
from testbed.experiments.findings import Claim, Evidence
from testbed.measures.error import ERROR_CAP
from testbed.measures.statistics import Interval, share

ALIKE = 0.5  # px; a smaller gap counts as no difference
AGREEMENT = 2.0  # px of divergence, as for an onset
ABOUT_FRAMES = 30


def judge(trials: Trials, fitted: bool) -> list[Claim]:
    """`fitted` says that the flight is the one that was fitted to Figure 4."""
    tests = (_symmetry, _nose, _neurons, _methods, _counterexamples, _long_run)
    last = _instability(trials)
    if fitted:
        note = "The flight and the radius were fitted to this figure: at best it is calibrated."
        last = replace(last, fitted=True, note=f"{last.note} {note}".strip())
    return [*(test(trials) for test in tests), last]


def _share(outcomes: Iterable[object]) -> Interval | None:
    hits = [bool(outcome) for outcome in outcomes]
    return share(sum(hits), len(hits))


def _by_method(trials: Trials, group: str, measure: str) -> np.ndarray:
    return np.array([trials.figures(f"{group} {method}", measure) for method in METHODS])


def _symmetry(trials: Trials) -> Claim:
    means = _by_method(trials, "blob", "mean")
    gap = means[0] - trials.figures("blob oracle", "mean")
    return Claim(
        "On a symmetric target the methods don't differ, and tracker and oracle agree.",
        [
            Evidence.of_mean("worst less best method, px", np.ptp(means, axis=0), high=ALIKE),
            Evidence.of_mean("tracker less oracle, px", gap, -ALIKE, ALIKE),
        ],
        "The tracker keeps the error of one mark, where the oracle averages several.",
    )


def _nose(trials: Trials) -> Claim:
    gap = trials.figures("whole", "capped") - trials.figures("D 0", "capped")
    lost = trials.figures("whole", "lost").sum() / max(trials.figures("whole", "scored").sum(), 1)
    return Claim(
        "The nose tracks better than the whole aircraft.",
        [Evidence.of_mean("whole less nose, capped px", gap, low=0, most=ERROR_CAP)],
        f"The whole aircraft is lost in {lost:.0%} of the frames." if lost else "",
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
            Evidence.of_mean("gain from 7 to 19, px", gain, high=ALIKE),
        ],
    )


def _methods(trials: Trials) -> Claim:
    spread = np.ptp(_by_method(trials, "method", "mean"), axis=0)
    deviations = dict(zip(METHODS, _by_method(trials, "method", "std"), strict=True))
    return Claim(
        "The four coordinate methods differ by under 1 px, and radius weighting spreads least.",
        [
            Evidence.of_mean("worst less best method, px", spread, high=1),
            *(
                Evidence.of_mean(f"std, {name} less radius, px", std - deviations["radius"], low=0)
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
            Evidence.of_mean("change in std, px", change("std"), high=0),
            Evidence.of_mean("that fall less the methods' range, px", lead, low=0),
            Evidence.of_mean("change in mean, px", change("mean"), low=0),
        ],
    )


def _long_run(trials: Trials) -> Claim:
    extra = (s.outcomes["D 2"].growth - s.outcomes["D 0"].growth for s in trials.seeds)
    return Claim(
        "Over time, counterexamples pass errors on.",
        [Evidence.of_mean("growth with D=2 less without, px", extra, low=0, most=ERROR_CAP)],
        "Growth is the capped error in the last third of the frames less that in the first.",
    )


def _instability(trials: Trials) -> Claim:
    runs = [seed.figure_4 for seed in trials.seeds]
    diverged = [run for run in runs if run.onset is not None]
    agrees, later = published.AGREES_UNTIL, published.LATER_FRAME
    early, late = agrees - ABOUT_FRAMES, agrees + ABOUT_FRAMES
    off = published.LATER_DIVERGENCE

    def within(frame: int | None, first: float, last: float) -> bool:
        return frame is not None and trials.frame(first) <= frame <= trials.frame(last)

    def over(first: float, last: float) -> list[np.ndarray]:
        """Each seed's divergence, in those of these frames that are scored."""
        rows = (trials.frame(first) <= runs[0].frames) & (runs[0].frames <= trials.frame(last))
        parts = (run.curve[rows & ~np.isnan(run.curve)] for run in runs)
        return [part for part in parts if len(part)]

    apart = [np.abs(part).mean() for part in over(0, agrees)]
    steady = _share(not within(run.onset, 0, early) for run in runs)
    bent = _share(within(run.knee, early, late) for run in runs)
    then = [part.mean() for part in over(later - 5, later + 5)]
    erroneous = _share(within(run.first_erroneous, 0, later) for run in runs)
    cured = _share(run.cured for run in diverged)
    is_as_long = trials.frame(later) == later
    return Claim(
        f"After about {agrees} frames of agreement with the oracle, erroneous neurons push the "
        f"tracker about {off:g} px off by frame {later}.",
        [
            Evidence.of_mean(f"|divergence| up to frame {agrees}, px", apart, high=AGREEMENT),
            Evidence(f"share with no onset by frame {early}", steady, low=0.5),
            Evidence(f"share with a knee in {early} to {late}", bent, low=0.5),
            Evidence.of_mean(f"divergence at frame {later}, px", then, off - 1, off + 1),
            Evidence("share with an erroneous neuron then", erroneous, low=0.5),
            Evidence("onsets cured by true births", cured, low=0.5),
        ],
        "" if is_as_long else f"Frames are counted as if the clip had {published.FRAMES}.",
    )
