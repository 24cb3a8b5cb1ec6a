"""A run with a steered mount: each tracker points a camera of its own in the same world."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from testbed.engine.frames import Progress
from testbed.engine.mount import Servo
from testbed.engine.passes import Assignment
from testbed.engine.sequence import AnnotatedSequence
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.track import View
from testbed.world import open_scene


def on_ideal_mount(scenario: Scenario, seed: int, fixed: AnnotatedSequence) -> AnnotatedSequence:
    """The sequence of a camera that has the tag at its centre from the second frame on."""
    pointing = np.zeros((scenario.clock.frames, 2))
    scene = open_scene(scenario, seed, pointing, fixed.timeline)
    pointing[1:] = scene.scene.tag_positions()[1:] - (np.array(scene.shape[::-1]) - 1) / 2
    return replace(fixed, source=scene, reference=scene.truth)


def steer(
    scenario: Scenario,
    seed: int,
    ideal: AnnotatedSequence,
    assignments: Mapping[str, Assignment],
    follow: Callable[..., Run],
    progress: Progress | None,
) -> Run:
    """`follow` plays one source. The run's own reference is the first tracker's."""
    runs: list[Run] = []
    for name, assignment in assignments.items():
        servo = Servo(scenario, ideal.source.shape)
        scene = open_scene(scenario, seed, servo.pointing, ideal.timeline)
        run = follow(
            source=scene, assignments={name: assignment}, servo=servo, lessons_from=ideal.source,
            progress=None if runs else progress,
        )  # fmt: skip
        tag, hidden = scene.truth.at(run.frames)
        unseen = scene.scene.tag_positions(servo.pointing)
        run.tracks[name].view = View(servo.pointing, np.where(hidden[:, None], unseen, tag), hidden)
        runs.append(run)
    tracks = {name: track for run in runs for name, track in run.tracks.items()}
    return replace(runs[0], tracks=tracks).seen_by(next(iter(tracks)))
