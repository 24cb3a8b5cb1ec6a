"""What counts as a failure, and how near a run came to one."""

from dataclasses import dataclass
from typing import Literal

from testbed.experiments.regression.limits import UNTOLD, Limits
from testbed.experiments.studies.rows import Row
from testbed.measures.error import Score

Status = Literal["holds", "fails", "breaks down", "not judged"]


@dataclass(frozen=True)
class Outcome:
    status: Status
    nearness: float = 0.0  # to failing, from 0 to about 1
    symptom: str = ""  # what went wrong, or why the run was not judged

    @property
    def failed(self) -> bool:
        return self.status in ("fails", "breaks down")


def judge(row: Row, limits: Limits) -> Outcome:
    """To raise, crash or hang fails under any limits. To refuse a mark is no failure."""
    if not (score := row.score):
        return Outcome("breaks down" if row.broke_down else "not judged", 0, row.failure)
    if score.capped is None:
        return Outcome("not judged", 0, "the tag is never seen after its mark")
    if (breaches := limits.breaches(score)) == [UNTOLD]:
        return Outcome("not judged", 0, f"{row.tracker} {UNTOLD}")
    return Outcome(
        "fails" if breaches else "holds", _nearness(score, limits), ", and ".join(breaches)
    )


def _nearness(score: Score, limits: Limits) -> float:
    drift = score.near_drift or 0.0
    shares = [drift] * (limits.continuous or limits.no_drift)
    if limits.confident:
        shares.append(score.near_confident or 0.0)
    if limits.no_drift_before is not None:
        onset = score.drift_onset.frame
        shares.append((1 + limits.no_drift_before / onset if onset else drift) / 2)
    for figure, limit in ((score.capped, limits.mean_error), (score.max, limits.max_error)):
        if figure and limit:
            shares.append(figure / limit)
    return max(shares, default=0.0)
