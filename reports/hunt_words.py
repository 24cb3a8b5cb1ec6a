"""A hunt's findings in words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from reports.words import count
from testbed.experiments.hunting import Failure, Hunt
from testbed.experiments.hunting.results import Coverage
from testbed.experiments.regression.limits import Limits
from testbed.parts.text import setting_text

_MOST_VARIANTS = 3


def hunt_verdict(hunt: Hunt) -> str:
    runs = count(hunt.runs, "run")
    if hunt.always_fails:
        return f"{hunt.tracker} fails on {hunt.scenario.name} as it stands, in each of {runs}."
    if not hunt.failures:
        return f"No failure of {hunt.tracker} was found in {runs}."
    return f"{hunt.tracker} fails in {count(len(hunt.failures), 'way')}, found in {runs}."


def hunt_subtitle(hunt: Hunt) -> str:
    searched = count(len(hunt.coverage), "setting")
    failure = " or ".join(_criteria(hunt.limits))
    return f"{hunt.scenario.name}, {searched}, seed {hunt.seed}. A failure is {failure}."


def hunt_tally(hunt: Hunt) -> str:
    """Where the runs went."""
    changed, shrinking = hunt.explored - hunt.unchanged, hunt.runs - hunt.explored
    words = f"Runs: {hunt.unchanged} of the scenario as it stands, {changed:,} with changes"
    return words + f", {shrinking:,} for shrinking" * bool(shrinking) + "."


def _criteria(limits: Limits) -> Iterator[str]:
    if limits.no_drift:
        yield "a drift onset"
    if limits.no_drift_before is not None:
        yield f"a drift onset before frame {limits.no_drift_before}"
    if limits.mean_error is not None:
        yield f"a mean error over {limits.mean_error:g} px"
    if limits.max_error is not None:
        yield f"an error over {limits.max_error:g} px"
    if limits.continuous or limits.max_error is not None:
        yield "a lost frame"
    if limits.confident:
        yield "ten confidently wrong frames in a row"


def failure_sentence(hunt: Hunt, failure: Failure) -> str:
    """Such as "rbf fails when camera.noise is over 9 and background.sky is under 90"."""

    def condition(key: str, value: Any) -> str:
        if (held := failure.holds_at.get(key)) is None:
            return f"{key} is {setting_text(value)}"
        return f"{key} is {'over' if value > held else 'under'} {setting_text(held)}"

    verb = "breaks down" if failure.broke_down else "fails"
    if not failure.settings:
        return f"{hunt.tracker} {verb} on some seeds of the scenario as it stands."
    *others, last = (condition(*each) for each in failure.settings.items())
    return f"{hunt.tracker} {verb} when {', '.join(others)}{' and ' * bool(others)}{last}."


def failure_details(failure: Failure) -> str:
    symptom = failure.symptom if failure.broke_down else f"it {failure.symptom}"
    words = [f"With seed {failure.seed}, {symptom}."]
    if failure.count > 1:
        words.append(f"It stands for {failure.count:,} failures, from run {failure.found_at} on.")
    if variants := [settings_text(each) for each in failure.variants]:
        variants[_MOST_VARIANTS:] = ["…"] * (len(variants) > _MOST_VARIANTS)
        words.append(f"Other seeds fail with {'; '.join(variants)}.")
    if not failure.shrunk:
        words.append("The runs were used up before it was fully shrunk.")
    return " ".join(words)


def settings_text(settings: dict[str, Any]) -> str:
    return " ".join(f"{key}={setting_text(value)}" for key, value in settings.items())


def tried_text(coverage: Coverage) -> str:
    tried = map(setting_text, coverage.tried)
    return (", " if coverage.axis.choices else " to ").join(tried) or "-"


def hunt_caveats(hunt: Hunt) -> Iterator[str]:
    if hunt.always_fails:
        yield (
            "Nothing else was tried. Choose a calmer scenario or a wider limit, or ask "
            "`rbftrack explain` why."
        )
    if hunt.unshrunk:
        yield f"No runs were left to shrink {count(hunt.unshrunk, 'more failure')}: raise --runs."
    if hunt.not_judged:
        reason = Counter(hunt.not_judged).most_common(1)[0][0]
        yield f"{count(len(hunt.not_judged), 'run')} could not be judged, as in: {reason}."
    for axis in (each.axis for each in hunt.coverage if each.axis.fractions):
        ends = f"{axis.key}={axis.low:.1f},{axis.high:.1f}"
        yield f"Only whole numbers were tried: to search between them, pass --range {ends}."
