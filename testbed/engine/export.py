"""Writing a synthetic scene as a video, with its reference."""

from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.engine.frames import Progress, counted
from testbed.engine.sequence import open_scenario
from testbed.io.marks import UNNAMED
from testbed.io.tables import reference_lines
from testbed.io.video import encode
from testbed.io.writing import (
    VIDEO_SUFFIXES,
    check_outputs,
    check_suffix,
    write_text,
    writing,
)
from testbed.model.scenario import Scenario
from testbed.model.source import Frame
from testbed.world import FilmedScene
from testbed.world.description import truth_lines

DEFAULT_CRF = 18


def export_scene(
    scenario: Scenario,
    seed: int,
    video: Path | str,
    reference: Path | str,
    crf: float = DEFAULT_CRF,
    *,
    truth: Path | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> None:
    """Write a scene's frames and its reference. `crf` runs from 0, which is lossless, to 51.

    `truth` is a further table, of the tag's visibility and the target's box and pose.
    """
    video, reference, inputs = Path(video), Path(reference), scenario.inputs()
    if scenario.recording:
        raise InputError(f"{scenario.name} is a recording: only a synthetic scene is exported")
    if scenario.is_steered:
        raise InputError(
            "a steered camera's frames depend on the tracker: see them with rbftrack run "
            "--overlay, or set mount.gain=0 and controller=none"
        )
    if not 0 <= crf <= 51:
        raise InputError(f"crf runs from 0, which is lossless, to 51, and cannot be {crf:g}")
    interlace = scenario.camera.interlace
    if interlace != "no" and scenario.camera.height % 2:
        raise InputError("interlaced video needs an even camera.height")
    check_suffix(video, VIDEO_SUFFIXES, "a video")
    check_outputs([video, reference, truth], inputs, force)
    sequence = open_scenario(scenario, seed)
    pictures = (_woven(frame, interlace) for frame in counted(sequence.frames(), progress))
    with writing(video, inputs, force) as draft:
        encode(draft, pictures, scenario.clock.fps, crf, interlace=interlace)
    write_text(reference, reference_lines({UNNAMED: sequence.reference}), inputs, force)
    if truth:
        assert isinstance(sequence.source, FilmedScene)
        write_text(truth, truth_lines(sequence.source, scenario.clock.fps), inputs, force)


def _woven(frame: Frame, first_field: str) -> np.ndarray:
    picture = (frame.colour or frame.image)[:, :]
    if frame.second_field:
        picture, later = picture.copy(), slice(first_field == "top", None, 2)
        picture[later] = _woven(frame.second_field, first_field)[later]
    return picture
