"""Whether an error bends or merely grows, in words."""

from collections.abc import Mapping

from testbed.measures.error import Score
from testbed.trackers.registry import without_oracle


def trend_sentences(scores: Mapping[str, Score]) -> list[str]:
    """One for each tracker whose error bends, or grows until it is a drift."""
    sentences = (_trend(name, scores[name]) for name in without_oracle(scores))
    return [sentence for sentence in sentences if sentence]


def _trend(name: str, score: Score) -> str | None:
    before, after = rate_text(score.rate_before), rate_text(score.rate_after)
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


def rate_text(rate: float | None) -> str:
    return "-" if rate is None else f"{rate:z.{3 if abs(rate) < 0.1 else 2}f}"
