"""What there is to say of tracks that have no reference, in words and as JSON."""

from dataclasses import asdict
from typing import Any

from reports.words import count, moment, pixels
from testbed.measures.review import Review, review
from testbed.model.run import Run

GOOD_UNCERTAINTY = 0.5  # pixels, in the worst frame
OTHER_THING = 30.0  # pixels; so wide a doubt is of which thing it is, and not of where on it


def reviews(run: Run) -> dict[str, Review]:
    return {name: review(track, run.frames) for name, track in run.tracks.items()}


def track_verdicts(run: Run, found: dict[str, Review]) -> list[str]:
    """A sentence or two for each point."""
    broken = [f"The track broke off: {run.cut_short}."] * bool(run.cut_short)
    return broken + [_verdict(run, name, each) for name, each in found.items()]


def advice(found: dict[str, Review]) -> list[str]:
    """Where one more mark would help most, for each point that has such frames."""
    lines = []
    for name, each in found.items():
        if each.frames_to_mark:
            best, *rest = each.frames_to_mark
            others = f", then {' and '.join(map(str, rest))}" if rest else ""
            whose = f" of {name}" if len(found) > 1 else ""
            lines.append(f"One more mark{whose} would help most at frame {best}{others}.")
    return lines


def track_summary(run: Run) -> dict[str, Any]:
    found = reviews(run)
    return {
        "version": 1,
        "video": run.scenario.name,
        "frames": len(run.frames),
        "cut_short": run.cut_short,
        "verdicts": track_verdicts(run, found),
        "notes": run.notes,
        "axes": run.axes and run.axes.model_dump(),
        "points": {name: asdict(each) for name, each in found.items()},
    }


def _verdict(run: Run, name: str, found: Review) -> str:
    if not found.marked + found.tracked:
        return f"{name} has no position in any frame."
    frames = count(found.marked + found.tracked + found.lost + found.hidden, "frame")
    marks = f", from {found.marked:,} marks" if found.marked > 1 else ""
    if found.first_lost is None:
        sentence = f"{name} is followed through {frames}{marks}, and never lost."
    else:
        first = moment(run, found.first_lost)
        sentence = f"{name} is lost in {found.lost:,} of {frames}, first at {first}."
    if found.hidden:
        sentence += f" It is marked as hidden in {found.hidden:,}."
    if found.median_uncertainty is None:
        advice = " The tracker states no uncertainty, so look at the track before you trust it."
        return sentence + advice * bool(found.tracked)
    usual, worst = pixels(found.median_uncertainty), pixels(found.max_uncertainty)
    sentence += f" Its uncertainty is typically {usual} px, and at most {worst}."
    if found.least_sure is not None:
        doubtful, worst = count(found.doubtful, "frame"), moment(run, found.least_sure)
        sentence += f" It is unsure in {doubtful}: look at {worst} before you trust it."
        if (found.max_uncertainty or 0) > OTHER_THING:
            sentence += " So wide a doubt means that it may be right, or on another thing."
        return sentence
    is_good = not (found.lost or run.cut_short) and (found.max_uncertainty or 0) <= GOOD_UNCERTAINTY
    return f"{sentence} The track is good to about a pixel." if is_good else sentence
