"""The tables of a run that has a reference."""

from collections.abc import Iterator

from reports.glossary import CAPPED, DRIFT_ONSET, ERROR, THE_ORACLE, onset_meaning
from reports.tables import Table, table_of
from reports.words import milliseconds, onset_text, pixels
from testbed.measures.error import Score
from testbed.model.run import Run
from testbed.trackers.registry import ORACLE


def run_tables(run: Run, found: dict[str, Score], details: bool) -> Iterator[Table]:
    yield _accuracy(run, found)
    if any(score.missed or (score.latency or 0) > 1e-9 for score in found.values()):
        yield _timing(found)
    if run.scenario.is_steered:
        yield _pointing(found)
    if details:
        yield _details(found)


def _accuracy(run: Run, found: dict[str, Score]) -> Table:
    has_oracle, rule = ORACLE in found, run.scenario.onset
    figures = ["mean", "std", "max", "lost", "continuous", "neurons", "onset", "drift onset"]
    rows = (
        [
            name,
            *map(pixels, (score.mean, score.std, score.max)),
            score.lost,
            "yes" if score.continuous else "no",
            "-" if score.neurons is None else score.neurons,
            onset_text(score.onset) if has_oracle and name != ORACLE else "-",
            onset_text(score.drift_onset),
        ]
        for name, score in found.items()
    )
    notes = [
        f"{ERROR} “Lost” counts the frames in which the tag was visible and got no position; a "
        "continuous track has none. A neuron is one picture of the tag that a tracker remembers.",
        *[THE_ORACLE] * has_oracle,
        onset_meaning(rule.threshold)
        if has_oracle
        else f"With no oracle there is no onset. {DRIFT_ONSET}",
    ]
    return table_of(["error, px", *figures], rows, title="Accuracy", notes=notes)


def _timing(found: dict[str, Score]) -> Table:
    rows = (
        [name, milliseconds(score.latency or 0), score.missed, pixels(score.processed_mean)]
        for name, score in found.items()
        if name != ORACLE
    )
    headings = ["clock", "latency, ms", "missed frames", "error on processed frames, px"]
    note = "Latency is the time from a frame to its answer. A busy tracker misses frames."
    return table_of(headings, rows, title="Timing", notes=[note])


def _pointing(found: dict[str, Score]) -> Table:
    rows = (
        [name, pixels(score.pointing), f"{score.in_view or 0:.0%}", score.left_view or "never"]
        for name, score in found.items()
    )
    headings = ["mount", "pointing error, px", "in view", "tag leaves the picture"]
    note = "The pointing error is the tag's RMS distance from the centre. It leaves at a frame."
    return table_of(headings, rows, title="Pointing", notes=[note])


def _details(found: dict[str, Score]) -> Table:
    rows = (
        [
            name,
            pixels(score.capped),
            pixels(score.euclidean),
            f"{pixels(score.bias_x)} {pixels(score.bias_y)}",
            f"{pixels(score.jitter_x)} {pixels(score.jitter_y)}",
            *(
                "-" if share is None else f"{share:.0%}"
                for share in (score.delta_average, score.occlusion_accuracy)
            ),
        ]
        for name, score in found.items()
    )
    figures = ["capped", "Euclidean", "bias x, y", "jitter x, y", "δ avg", "occlusion acc."]
    notes = [
        f"{CAPPED} Bias is the mean offset, and jitter its RMS change from frame to frame.",
        "δ avg is the share of frames within 1, 2, 4, 8 and 16 px, averaged. Occlusion accuracy "
        "is the share in which the tracker is right about whether the tag can be seen.",
    ]
    return table_of(["error, px", *figures], rows, title="More measures", notes=notes)
