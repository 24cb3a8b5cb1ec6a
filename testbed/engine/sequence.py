"""Opens what a scenario names: its frames, and where the tag is in them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from rbfcore.errors import InputError
from rbfcore.window import is_inside
from testbed.engine.frames import in_range
from testbed.footage import Footage, open_footage
from testbed.footage.extent import check_any_chosen, check_within
from testbed.io.marks import read_reference
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.settings.recording import Recording
from testbed.model.source import Frame, Source
from testbed.world import open_scene


@dataclass(frozen=True)
class AnnotatedSequence:
    """A source and its reference, from the first frame in which the tag is seen."""

    source: Source
    reference: Reference
    step: int = 1
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def numbers(self) -> range:
        return range(self.reference.frames.item(0), self.reference.frames.item(-1) + 1, self.step)

    def frames(self) -> Iterator[Frame]:
        return in_range(self.source, self.numbers)


def open_scenario(scenario: Scenario, seed: int) -> AnnotatedSequence:
    if seed < 0:
        raise InputError(f"a seed is a whole number from 0 up, not {seed}")
    if scenario.recording:
        return _with_reference(scenario.recording)
    scene = open_scene(scenario, seed)
    if np.isnan(scene.truth.xy[0, 0]):
        raise InputError("the tag starts outside the picture: lower target.roam or camera.shake")
    return AnnotatedSequence(scene, scene.truth)


def open_recording(recording: Recording) -> Footage:
    if recording.video is None:
        raise InputError("a recording needs its video: set recording.video")
    return open_footage(
        recording.video, recording.fps,
        channel=recording.channel, series=recording.series, interlaced=recording.interlaced,
    )  # fmt: skip


def _with_reference(recording: Recording) -> AnnotatedSequence:
    source = open_recording(recording)
    if recording.reference is None:
        raise InputError(f"{recording.video} needs --reference FILE, to say where the tag is")
    name = recording.reference
    whole = read_reference(name, recording.point, source)
    check_any_chosen(name, whole, recording, source)
    check_within(name, whole, recording, source)
    reference = whole.between(recording.start, recording.stop)
    seen = reference.visible()
    first = seen.frames[0].item()
    x, y = seen.xy[0].tolist()
    if not is_inside(source.shape, x, y):
        size = f"{source.shape[1]}×{source.shape[0]}"
        raise InputError(f"{name} starts at ({x:g}, {y:g}), outside the {size} picture")
    reference = reference.between(first, None, recording.step)
    # A tag that is marked outside the picture can't be seen.
    inside = np.array([is_inside(source.shape, x, y) for x, y in reference.xy.tolist()])
    xy = np.where(inside[:, None], reference.xy, np.nan)
    return AnnotatedSequence(source, replace(reference, xy=xy), recording.step, source.notes())
