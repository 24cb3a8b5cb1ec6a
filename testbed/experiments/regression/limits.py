"""Limits that a tracker must keep, for regression tests."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import Field

from testbed.experiments.replay import replay_command
from testbed.measures.error import Score
from testbed.model.settings.base import Settings

if TYPE_CHECKING:
    from testbed.experiments.studies import Study
UNTOLD = "has too few marks to tell whether it drifts"


class Limits(Settings):
    """Giving up passes only the last: a lost frame counts against each of the others."""

    mean_error: float | None = Field(default=None, ge=0)  # capped error, px
    max_error: float | None = Field(default=None, ge=0)  # in any frame, px
    continuous: bool = False
    no_drift_before: int | None = Field(default=None, ge=0)  # frame of the drift onset
    no_drift: bool = False  # at any frame
    confident: bool = False  # ten confidently wrong frames in a row break it

    def __bool__(self) -> bool:
        return self != Limits()

    def breaches(self, score: Score) -> list[str]:
        """Each limit that a score breaks, in words that follow the tracker's name."""
        if score.capped is None:
            return ["has no scored frame"] if self else []
        found = []
        if self.confident and score.confident_onset is not None:
            found.append(f"is confidently wrong from frame {score.confident_onset}")
        if self and self != Limits(confident=True) and score.left_view is not None:
            found.append(f"lets the tag leave the picture at frame {score.left_view}")
        onset = score.drift_onset
        if (self.no_drift or self.no_drift_before is not None) and not onset.known:
            found.append(UNTOLD)
        elif self.no_drift and onset.frame is not None:
            found.append(f"drifts at frame {onset.frame}")
        elif self.no_drift_before is not None:
            if onset.frame is None and score.last_frame + 1 < self.no_drift_before:
                found.append(
                    f"runs only to frame {score.last_frame}, short of {self.no_drift_before}"
                )
            elif onset.frame is not None and onset.frame < self.no_drift_before:
                found.append(f"drifts at frame {onset.frame}, before {self.no_drift_before}")
        if self.mean_error is not None and score.capped > self.mean_error:
            found.append(f"has a mean error of {score.capped:.2f} px, over {self.mean_error:g}")
        if self.max_error is not None and (score.max or 0) > self.max_error:
            found.append(f"is up to {score.max:.2f} px off, over {self.max_error:g}")
        if score.lost and (self.continuous or self.max_error is not None):
            found.append(f"is lost in {score.lost} of {score.scored} frames")
        return found


def badness(score: Score) -> tuple[float, float]:
    """Sorts runs from best to worst: by how early they drift, then by their error."""
    onset = score.drift_onset.frame
    return -math.inf if onset is None else -onset, score.capped or 0.0


def study_breaches(study: Study, limits: Limits) -> Iterator[str]:
    """For each tracker that failed or broke a limit, a line on its worst run."""
    for tracker in study.contestants:
        runs = [(cell, row) for cell in study.cells for row in cell.rows if row.tracker == tracker]
        broken = [
            (badness(row.score) if row.score else (math.inf, 0.0), found, cell, row.seed)
            for cell, row in runs
            if (found := limits.breaches(row.score) if row.score else ["fails to run"])
        ]
        if study.always_failed(tracker):
            yield f"{tracker} fails in every run: {runs[0][1].failure}"
        elif limits and broken:
            _, found, cell, seed = max(broken, key=lambda each: each[0])
            yield (
                f"{tracker} breaks a limit in {len(broken)} of {len(runs)} runs. In the worst it "
                f"{', and '.join(found)}: {replay_command(cell.scenario, seed)}"
            )
