"""Where footage ends, and the refusal of frames and marks that lie beyond it."""

from collections import deque

from rbfcore.errors import InputError
from testbed.model.reference import Reference
from testbed.model.settings.recording import Recording
from testbed.model.source import Frame, Source


def has_frame(source: Source, number: int) -> bool:
    return bool(list(source.pick([number])))


def last_frame(source: Source, absent: int) -> int:
    """The last frame's number, sought backward from a frame that is known not to exist."""
    start, back = min(source.expected_frames or 0, absent), 8
    while True:
        start, back = max(start - back, 0), 4 * back
        if (last := deque(source.frames(start), 1)) or not start:
            return last[0].number if last else 0


def first_frame(recording: Recording, source: Source) -> Frame:
    for frame in source.pick([recording.start]):
        return frame
    raise starts_too_late(recording, source)


def starts_too_late(recording: Recording, source: Source) -> InputError:
    last = last_frame(source, recording.start)
    return InputError(
        f"--start {recording.start} is past the end of {recording.video}, "
        f"whose last frame is {last}"
    )


def check_within(name: object, marks: Reference, recording: Recording, source: Source) -> None:
    """Refuse chosen marks past the end of the footage, as they are likely another video's."""
    chosen = marks.between(recording.start, recording.stop)
    if not len(chosen.frames) or has_frame(source, final := chosen.frames[-1].item()):
        return
    last = last_frame(source, final)
    if recording.start > last:
        raise starts_too_late(recording, source)
    helps = (chosen.visible().frames <= last).any()
    raise InputError(
        f"{name} runs to frame {final}, past the end of {recording.video} at frame {last}: "
        f"check that they belong together{f', or add --end {last}' if helps else ''}"
    )


def check_any_chosen(
    name: object, marks: Reference, recording: Recording, source: Source, otherwise: str = ""
) -> None:
    """Refuse marks that have no position between --start and --end."""
    seen = marks.visible()
    if len(seen.between(recording.start, recording.stop).frames):
        return
    if not has_frame(source, recording.start):
        raise starts_too_late(recording, source)
    if not len(seen.frames):
        raise InputError(f"{name} has no position: the tag is hidden in all its rows")
    first, last = seen.frames[[0, -1]].tolist()
    few = ", ".join(map(str, seen.frames[:7].tolist()))
    listed = few if len(seen.frames) < 7 else f"{len(seen.frames):,} from {first} to {last}"
    raise InputError(
        f"{name} has no position in the chosen frames, only in {listed}: "
        f"widen --start and --end to take one in{otherwise}"
    )
