"""A folder of clips: videos, each with its reference."""

from pathlib import Path

from rbfcore.errors import InputError, unknown_name
from testbed.io.suffixes import PICTURE_SUFFIXES, TIFF_SUFFIXES
from testbed.model.scenario import Scenario

CLIP = "clip"  # the key of a study's axis of clips
_NO_FOOTAGE = {".csv", ".txt", ".md", ".json", ".xml", ".html", ".pdf", ".svg", ".xlsx", ".rbfrun"}
_NO_FOOTAGE |= PICTURE_SUFFIXES - TIFF_SUFFIXES - {".gif"}


def find_clips(folder: Path) -> dict[str, tuple[Path, Path]]:
    """Each video that has NAME.csv or NAME.reference.csv beside it, or is a folder's clip.*."""
    clips: dict[str, tuple[Path, Path]] = {}
    for video in sorted([*folder.glob("*.*"), *folder.glob("*/clip.*")]):
        is_clip = video.stem == "clip"
        names = [f"{video.stem}.reference.csv", f"{video.stem}.csv", *["reference.csv"] * is_clip]
        references = [path for name in names if (path := video.with_name(name)).is_file()]
        if references and video.suffix.lower() not in _NO_FOOTAGE:
            name = video.parent.resolve().name if is_clip else video.stem
            clips[name + video.suffix * (name in clips)] = (video, references[0])
    if not clips:
        raise InputError(
            f"{folder} holds no clips: expected NAME.mp4 with NAME.csv, "
            "or NAME/clip.mp4 with NAME/reference.csv; a folder of images needs --reference"
        )
    return clips


def clips_of(scenario: Scenario) -> dict[str, Scenario]:
    """A scenario for each clip, where the recording is a folder with no reference. Else none."""
    recording = scenario.recording
    if not (recording and recording.video and recording.video.is_dir()) or recording.reference:
        return {}
    return {
        name: scenario.with_settings({"recording.video": video, "recording.reference": reference})
        for name, (video, reference) in find_clips(recording.video).items()
    }


def named_clip(clips: dict[str, Scenario], name: str) -> Scenario:
    if name not in clips:
        raise unknown_name(CLIP, name, clips, "that needs a folder of clips" * (not clips))
    return clips[name]
