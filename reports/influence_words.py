"""Which of a study's settings matter, in words."""

from statistics import fmean
from typing import Any

from reports.words import pixels
from testbed.experiments.studies import Study
from testbed.experiments.studies.influence import Influence, influences
from testbed.measures.error import Score
from testbed.measures.statistics import survival
from testbed.parts.text import setting_text


def influence_sentences(study: Study, tracker: str) -> list[str]:
    """One for the setting that matters most, and one for the rest, up to the first unsure one."""
    every = influences(study, tracker)
    if not (found := every[: 1 + sum(each.sure for each in every)]):
        return []
    most, *others = found
    sentences = [f"{tracker} {_way(study, most)}: {_figures(study, tracker, most)}."]
    rest = [f"It {_way(study, each)}, too." for each in others]
    rest += ["More seeds would settle that."] * (not found[-1].sure)
    if idle := [key for key in study.keys if key not in {each.key for each in found}]:
        rest.append(f"For {tracker}, no clear difference comes of {' or '.join(idle)}.")
    return sentences + [" ".join(rest)] * bool(rest)


def _way(study: Study, influence: Influence) -> str:
    if influence.measure == "onset":
        verb = "drift" if study.drift else "diverge"
        verb, worse, worst = f"{verb}s" if influence.sure else f"may {verb}", "sooner", "soonest"
    else:
        verb, worse, worst = "is" if influence.sure else "may be", "further off", "furthest off"
    if influence.trend:
        return f"{verb} {worse} as {influence.key} {influence.trend}"
    return f"{verb} {worst} with {influence.key}={setting_text(influence.worst)}"


def _figures(study: Study, tracker: str, influence: Influence) -> str:
    """At its best value and at its worst, over all runs with that value."""
    ends = influence.best, influence.worst
    runs = [_scores(study, tracker, influence.key, value) for value in ends]
    if influence.measure == "error":
        errors = ([s.capped for s in each if s.capped is not None] for each in runs)
        subject, figures = "the capped error is", [f"{pixels(fmean(e))} px" for e in errors]
    else:
        onsets = [[o for s in each if (o := study.onset(tracker, s)).known] for each in runs]
        medians = [survival(each).median for each in onsets]
        if medians[0] == medians[1]:
            shares = [fmean([onset.frame is not None for onset in each]) for each in onsets]
            subject, figures = "there is an onset in", [f"{s:.0%} of runs" for s in shares]
        else:
            subject = f"the median onset{' of all runs' * (len(study.keys) > 1)} is"
            figures = ["not reached" if m is None else f"frame {m}" for m in medians]
    best, worst = (f"{f} at {setting_text(v)}" for f, v in zip(figures, ends, strict=True))
    return f"{subject} {best}, and {worst}"


def _scores(study: Study, tracker: str, key: str, value: Any) -> list[Score]:
    cells = (cell for cell in study.cells if repr(cell.values[key]) == repr(value))
    return [score for cell in cells for score in cell.scores(tracker).values()]
