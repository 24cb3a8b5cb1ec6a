"""Whether the errors in a study bend or merely grow, in words."""

from collections import Counter
from collections.abc import Iterator

from reports.study_words import median_onset, percent
from reports.trend_words import rate_text
from reports.words import count
from testbed.experiments.studies import Study
from testbed.parts.text import setting_text

KNEE_HEADINGS = ["tracker", "error bends", "median knee", "px a frame"]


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
            rates = f"{rate_text(found.rate_before)} to {rate_text(found.rate_after)}"
            figures = [percent(found.bent), median_onset(found.knees), rates]
            yield [*map(setting_text, cell.values.values()), name, *figures]
