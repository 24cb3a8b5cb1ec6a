"""Opens what a scenario names: its frames, and where the tag is in them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from rbfcore.errors import InputError
from rbfcore.window import is_inside
from testbed.engine.frames import in_range
from testbed.footage import Footage, open_footage
from testbed.footage.extent import check_any_chosen, check_within
from testbed.model.reference import Reference
from testbed.model.scenario import Scenario
from testbed.model.settings.recording import Recording
from testbed.model.source import Frame, Source
from testbed.model.timeline import UNSCRIPTED, Event, Timeline
from testbed.world import open_scene
from testbed.world.refilming import Refilming


@dataclass(frozen=True)
class AnnotatedSequence:
    """A source and its reference, from the first frame in which the tag is seen."""

    source: Source
    reference: Reference
    step: int = 1
    notes: list[str] = field(default_factory=list)
    timeline: Timeline = UNSCRIPTED

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def numbers(self) -> range:
        return range(self.reference.frames.item(0), self.reference.frames.item(-1) + 1, self.step)

    def frames(self) -> Iterator[Frame]:
        return in_range(self.source, self.numbers)


def open_scenario(
    scenario: Scenario, seed: int, events: tuple[Event, ...] | None = None
) -> AnnotatedSequence:
    """With `events`, those happen, and the script is not played."""
    if seed < 0:
        raise InputError(f"a seed is a whole number from 0 up, not {seed}")
    scenario = scenario.with_world_resolved()
    timeline = None if events is None else Timeline(scenario.world_settings(), events)
    if scenario.recording:
        return _refilmed(scenario, scenario.recording, seed, timeline)
    scene = open_scene(scenario, seed, timeline=timeline)
    if np.isnan(scene.truth.xy[0, 0]):
        raise InputError(
            "the tag starts outside the picture, or hidden: "
            "change target.tag, target.yaw, target.roam or camera.shake"
            + (", or an event at 0 s" if any(not e.time for e in scene.timeline.events) else "")
        )
    # Not refused, since a study of the gain may include 0, and its rows must replay.
    notes = [f"{idle}."] if (idle := scenario.idle_mount) else []
    return AnnotatedSequence(scene, scene.truth, notes=notes, timeline=scene.timeline)


def open_recording(recording: Recording) -> Footage:
    if recording.video is None:
        raise InputError("a recording needs its video: set recording.video")
    return open_footage(
        recording.video, recording.fps,
        channel=recording.channel, series=recording.series, interlaced=recording.interlaced,
    )  # fmt: skip


def _refilmed(
    scenario: Scenario, recording: Recording, seed: int, timeline: Timeline | None
) -> AnnotatedSequence:
    footage = open_recording(recording)
    marked = _reference(recording, footage)
    span = range(marked.frames.item(0), marked.frames.item(-1) + 1)
    camera = Refilming(scenario, seed, footage, span, timeline)
    path = camera.shaken(marked)
    reference = camera.seen(path)
    reference = _inside(reference, footage)
    seen = reference.visible().frames
    if not len(seen):
        raise InputError("the effects hide the tag in every marked frame")
    return AnnotatedSequence(
        camera.source(path), reference.between(seen.item(0), None), recording.step,
        footage.notes(), camera.timeline,
    )  # fmt: skip


def _inside(reference: Reference, source: Source) -> Reference:
    """A tag outside the picture can't be seen."""
    inside = np.array([is_inside(source.shape, x, y) for x, y in reference.xy.tolist()])
    return replace(reference, xy=np.where(inside[:, None], reference.xy, np.nan))


def _reference(recording: Recording, source: Footage) -> Reference:
    """From the first mark at which the tag is seen."""
    from testbed.io.marks import read_reference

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
    return _inside(reference.between(first, None, recording.step), source)
