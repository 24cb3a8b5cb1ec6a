"""A folder of clips: videos, each with its reference."""

from pathlib import Path

from rbfcore.errors import InputError, unknown_name
from testbed.io.suffixes import PICTURE_SUFFIXES, TIFF_SUFFIXES, VIDEO_SUFFIXES
from testbed.model.scenario import Scenario

CLIP = "clip"  # the key of a study's axis of clips
_NO_FOOTAGE = {".csv", ".txt", ".md", ".json", ".xml", ".html", ".pdf", ".svg", ".xlsx", ".rbfrun"}
_NO_FOOTAGE |= PICTURE_SUFFIXES - TIFF_SUFFIXES - {".gif"}
_VIDEOS = {".gif", *VIDEO_SUFFIXES, *TIFF_SUFFIXES}


def find_clips(folder: Path) -> dict[str, tuple[Path, Path]]:
    """Each video that has NAME.csv or NAME.reference.csv beside it, or is a folder's clip.*."""
    clips: dict[str, tuple[Path, Path]] = {}
    for video in _files_in(folder):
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
    if not (folder := _folder_of(scenario)):
        return {}
    return {
        name: scenario.with_settings({"recording.video": video, "recording.reference": reference})
        for name, (video, reference) in find_clips(folder).items()
    }


def left_out(scenario: Scenario) -> list[str]:
    """A note that names the videos of a folder of clips which have no reference, if any."""
    if not (folder := _folder_of(scenario)):
        return []
    taken = {video for video, _ in find_clips(folder).values()}
    suffixes = _VIDEOS | {video.suffix.lower() for video in taken}
    names = [
        str(path.relative_to(folder))
        for path in _files_in(folder)
        if path.suffix.lower() in suffixes and path not in taken
    ]
    return [f"Left out of {folder}, for lack of a reference: {', '.join(names)}"] if names else []


def named_clip(clips: dict[str, Scenario], name: str) -> Scenario:
    if name not in clips:
        raise unknown_name(CLIP, name, clips, "that needs a folder of clips" * (not clips))
    return clips[name]


def footage_at(path: Path) -> Path:
    """The path itself, but for a folder of one video and no images, which stands for that video."""
    suffixes = PICTURE_SUFFIXES | VIDEO_SUFFIXES
    found = [file for file in path.glob("[!.]*") if file.suffix.lower() in suffixes]
    return found[0] if len(found) == 1 and found[0].suffix.lower() in VIDEO_SUFFIXES else path


def _files_in(folder: Path) -> list[Path]:
    return sorted([*folder.glob("*.*"), *folder.glob("*/clip.*")])


def _folder_of(scenario: Scenario) -> Path | None:
    recording = scenario.recording
    if recording and recording.video and recording.video.is_dir() and not recording.reference:
        return recording.video
    return None
