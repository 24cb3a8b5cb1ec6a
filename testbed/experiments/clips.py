"""A folder of clips: videos, each with its reference."""

from pathlib import Path

from rbfcore.errors import InputError


def find_clips(folder: Path) -> dict[str, tuple[Path, Path]]:
    """Each video that has NAME.csv or NAME.reference.csv beside it, or is a folder's clip.*."""
    clips = {}
    for video in sorted([*folder.glob("*.*"), *folder.glob("*/clip.*")]):
        is_clip = video.stem == "clip"
        names = [f"{video.stem}.reference.csv", f"{video.stem}.csv", *["reference.csv"] * is_clip]
        references = [path for name in names if (path := video.with_name(name)).is_file()]
        if references and video.suffix.lower() != ".csv":
            clips[video.resolve().parent.name if is_clip else video.stem] = (video, references[0])
    if not clips:
        raise InputError(
            f"{folder} holds no clips: expected NAME.mp4 with NAME.csv, "
            "or NAME/clip.mp4 with NAME/reference.csv"
        )
    return clips
