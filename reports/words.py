"""Figures and verdicts in words, for every kind of report."""

import math

import numpy as np

from reports.events import event_before
from testbed.measures.error import Score, errors, oracle_failure
from testbed.measures.judging import judged_by_drift
from testbed.measures.onset import Onset
from testbed.model.digits import decimals, time_step
from testbed.model.event_words import event_noun
from testbed.model.run import Run
from testbed.model.timeline import DRIFT
from testbed.trackers.registry import ORACLE, without_oracle

_ROUND, _LOOK_AHEAD = 50, 20  # the verdict quotes the error at a round frame well after the onset


def printable(text: object) -> str:
    """A user's text, with a space for each character that could steer a terminal or a font."""
    return "".join(c if c.isprintable() else " " for c in str(text))


def label(text: object, most: int = 40) -> str:
    """A user's text, printable and short enough to stand in a picture."""
    whole = printable(text)
    return whole if len(whole) <= most else f"{whole[: most // 2]}…{whole[1 - most // 2 :]}"


def seconds(time: float) -> str:
    """With at least two digits that count, such as "6.8 s" or "0.00060 s"."""
    return f"{time:.{decimals(abs(time) or 1, 2, least=1)}f} s"


def time_texts(run: Run) -> list[str]:
    """Of every frame, with the decimals that tell them apart."""
    places = decimals(time_step(run.times), 2, least=3)
    return [f"{time:.{places}f} s" if run.timed else "" for time in run.times.tolist()]


def milliseconds(time: float) -> str:
    return seconds(1000 * time).removesuffix(" s")


def pixels(value: float | None) -> str:
    if value is None or np.isnan(value):
        return "-"
    return f"{value:z.2f}" if abs(value) < 10 else f"{value:.1f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def onset_text(onset: Onset) -> str:
    if onset.frame is not None:
        return str(onset.frame)
    return "none" if onset.known else "unknown"


def moment(run: Run, frame: int) -> str:
    """Such as "frame 204 (6.8 s)"."""
    time = run.times[np.searchsorted(run.frames, frame)]
    return f"frame {frame} ({seconds(time)})" if run.timed else f"frame {frame}"


def subtitle(run: Run) -> str:
    scenario, recording = run.scenario, run.scenario.recording
    if run.shape is None:
        return f"{scenario.name} against {recording and recording.reference}"
    rows, columns = run.shape
    name = recording.video if recording else f"{scenario.name}, seed {run.seed}"
    dropped = int(np.isnan(run.arrivals).sum())
    parts = [f"{name}: {count(len(run.frames), 'frame')} of {columns}×{rows}"]
    known = int((run.hidden | ~np.isnan(run.reference[:, 0])).sum())
    if scenario.recording and known:
        parts = [f"{name}: frames {run.frames[0]} to {run.frames[-1]}, {known:,} with a reference"]
    if dropped:
        parts.append(f"{dropped} dropped")
    if scenario.clock.jitter and not scenario.clock.service:
        parts.append("with no service time, jitter is not scored")
    return ", ".join(parts)


def verdict(run: Run, name: str, score: Score) -> str:
    """The answer for one tracker, and the last event before its onset."""
    return _outcome(run, name, score) + _last_event(run, name, score)


def _outcome(run: Run, name: str, score: Score) -> str:
    against_oracle = not judged_by_drift(run, name)
    onset = score.onset if against_oracle else score.drift_onset
    point = run.scenario.recording and run.scenario.recording.point
    held = onset.frame is None and score.drift_onset.frame is None
    # To have followed an oracle that failed would be no praise.
    led = against_oracle and not (held and oracle_failure(run) is not None)
    leader = "the oracle" if led else point or "the tag"
    if onset.frame is not None and onset.frame == score.left_view:
        return f"{name} lets the tag leave the picture at {moment(run, onset.frame)}."
    if onset.frame is not None:
        later = _afterwards(run, name, onset.frame)
        if 2 * (score.processed_mean or math.inf) < (score.mean or 0):
            later = "mostly lags behind it"
        sentence = f"{name} follows {leader} until {moment(run, onset.frame)}, and {later}."
        gone = score.left_view
        return sentence + (f" The tag leaves its picture at {moment(run, gone)}." if gone else "")
    average = "has no position" if score.mean is None else f"is {pixels(score.mean)} px off"
    if not onset.known:
        figure = f"; it {average} on average" if score.mean is not None else ""
        few = "marks" if run.scenario.recording else "frames"
        return f"There are too few {few} to tell whether {name} follows {leader}{figure}."
    if score.drift_onset.frame is not None:
        left = moment(run, score.drift_onset.frame)
        return f"{name} keeps up with {leader}, but strays from the tag at {left}."
    gaps = f", but is lost in {count(score.lost, 'frame')}," if score.lost else ","
    return f"{name} follows {leader} to the end{gaps} and {average} on average."


def verdicts(run: Run, scores: dict[str, Score]) -> list[str]:
    """A verdict for each tracker, then the caveats on events and on the oracle."""
    names = without_oracle(scores)
    sentences = [verdict(run, name, scores[name]) for name in names]
    if any(_last_event(run, name, scores[name]) for name in names):
        sentences.append("An earlier event need not be the cause: `rbftrack explain` tests that.")
    if ORACLE not in scores or names == [ORACLE]:
        return sentences
    lost = f" and is lost in {count(scores[ORACLE].lost, 'frame')}" * bool(scores[ORACLE].lost)
    if judged_by_drift(run, names[0]):
        drift = f"The oracle itself drifts at frame {scores[ORACLE].drift_onset.frame}{lost}"
        sentences.append(f"{drift}, so the verdict rests on the drift onset.")
    elif (failed := oracle_failure(run)) is not None:
        sentences.append(
            f"The oracle itself fails at frame {failed}{lost}, so read the drift onset too."
        )
    return sentences


def _last_event(run: Run, name: str, score: Score) -> str:
    """A sentence apart, since within the verdict the event would read as the cause."""
    by_drift = judged_by_drift(run, name) or (score.onset.known and score.onset.frame is None)
    frame = (score.drift_onset if by_drift else score.onset).frame
    if frame is None or (index := event_before(run, frame)) is None:
        return ""
    event = run.events[index]
    since = run.times[np.searchsorted(run.frames, frame)] - event.time
    when = f"{seconds(since)} earlier" if since > DRIFT else "in that frame"
    return f" The last event by frame {frame} began {when}: the {printable(event_noun(event))}."


def _afterwards(run: Run, name: str, onset: int) -> str:
    found = errors(run, name)
    frames, error = run.frames[found.scored], found.error[found.scored]
    wanted = math.ceil((onset + _LOOK_AHEAD) / _ROUND) * _ROUND
    row = min(int(np.searchsorted(frames, wanted)), len(frames) - 1)
    if error[row] <= run.scenario.onset.threshold:
        return f"is back on the tag by frame {frames[row]}"
    if np.isnan(error[row]):
        return f"has lost the tag by frame {frames[row]}"
    return f"is {error[row]:.1f} px off by frame {frames[row]}"
