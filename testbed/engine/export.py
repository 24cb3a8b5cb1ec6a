"""Writing a synthetic scene as a video, with its reference."""

from pathlib import Path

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

DEFAULT_CRF = 18


def export_scene(
    scenario: Scenario,
    seed: int,
    video: Path | str,
    reference: Path | str,
    crf: float = DEFAULT_CRF,
    *,
    force: bool = False,
    progress: Progress | None = None,
) -> None:
    """Write a scene's frames and its truth. `crf` runs from 0, which is lossless, to 51."""
    video, reference, inputs = Path(video), Path(reference), scenario.inputs()
    if scenario.recording:
        raise InputError(f"{scenario.name} is a recording: only a synthetic scene is exported")
    if not 0 <= crf <= 51:
        raise InputError(f"crf runs from 0, which is lossless, to 51, and cannot be {crf:g}")
    check_suffix(video, VIDEO_SUFFIXES, "a video")
    check_outputs([video, reference], inputs, force)
    sequence = open_scenario(scenario, seed)
    pictures = (frame.image[:, :] for frame in counted(sequence.frames(), progress))
    with writing(video, inputs, force) as draft:
        encode(draft, pictures, scenario.clock.fps, crf)
    write_text(reference, reference_lines({UNNAMED: sequence.reference}), inputs, force)
