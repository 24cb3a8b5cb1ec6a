"""Whether an error bends or merely grows, in words."""

from collections import Counter
from collections.abc import Iterator, Mapping

from reports.study_words import median_onset, percent
from reports.words import count
from testbed.experiments.studies import Study
from testbed.measures.error import Score
from testbed.parts.text import setting_text
from testbed.trackers.registry import without_oracle

KNEE_HEADINGS = ["tracker", "error bends", "median knee", "px a frame"]


def trend_sentences(scores: Mapping[str, Score]) -> list[str]:
    """One for each tracker whose error bends, or grows until it is a drift."""
    sentences = (_trend(name, scores[name]) for name in without_oracle(scores))
    return [sentence for sentence in sentences if sentence]


def _trend(name: str, score: Score) -> str | None:
    before, after = _rate(score.rate_before), _rate(score.rate_after)
    at = f"frame {score.knee}"
    if score.knee_low != score.knee_high:
        at += f" [{score.knee_low}, {score.knee_high}]"
    match score.growth:
        case "knee":
            return f"{name}'s error bends at {at}, from {before} to {after} px a frame."
        case "loss":
            return f"{name}'s error has a knee at {at}, where it loses the tag."
        case "ramp" if score.drift_onset.frame is not None:
            return f"{name}'s error is a ramp of {before} px a frame, with no knee."
    return None


def _rate(rate: float | None) -> str:
    return "-" if rate is None else f"{rate:z.{3 if abs(rate) < 0.1 else 2}f}"


def study_trends(study: Study) -> Iterator[str]:
    """A sentence for each tracker whose error is not always flat."""
    for name in study.contestants:
        kinds = Counter(s.growth for cell in study.cells for s in cell.scores(name).values())
        bent, told = kinds["knee"] + kinds["loss"], kinds.total() - kinds[None]
        if kinds["flat"] < told:
            parts = (f"bends in {bent}", bent), (f"is a ramp in {kinds['ramp']}", kinds["ramp"])
            said = " and ".join(text for text, runs in parts if runs)
            yield f"{name}'s error {said} of {count(told, 'run')}."


def knee_rows(study: Study) -> Iterator[list[str]]:
    """Under the varied settings and `KNEE_HEADINGS`, for the trackers that ever have a knee."""
    bending = [
        name
        for name in study.contestants
        if any(s.knee is not None for cell in study.cells for s in cell.scores(name).values())
    ]
    for cell in study.cells:
        for name in bending:
            found = study.summary(cell, name)
            rates = f"{_rate(found.rate_before)} to {_rate(found.rate_after)}"
            figures = [percent(found.bent), median_onset(found.knees), rates]
            yield [*map(setting_text, cell.values.values()), name, *figures]
