"""What the names of a folder's images say: which are frames, in what order, and of what."""

import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from natsort import natsorted, ns

from rbfcore.errors import InputError
from testbed.io.suffixes import PICTURE_SUFFIXES, VIDEO_SUFFIXES

_LABELS = {
    "channel": re.compile(r"(?i)(?<![a-z])(?:c|ch|channel|w)[_-]?\d+"),
    # A bare s may follow a number as the seconds of a clock.
    "series": re.compile(
        r"(?i)(?<![a-z])(?:z|slice|p|pos|position|xy|series|cam|camera|(?<!\d)s)[_-]?\d+"
    ),
}


def list_images(folder: Path) -> list[str]:
    return sorted(
        file.name
        for file in folder.iterdir()
        if file.suffix.lower() in PICTURE_SUFFIXES and file.name[0] != "." and file.is_file()
    )


def stem(name: str) -> str:
    return re.sub(r"(?i)\.ome$", "", Path(name).stem)


def pattern(name: str) -> str:
    return re.sub(r"\d+", "#", stem(name).lower())


def frame_names(folder: Path, images: list[str]) -> list[str]:
    """The images that are frames, in natural order: those named alike but for their numbers."""
    series = defaultdict(list)
    for name in images:
        series[pattern(name)].append(name)
    if not series:
        inside = sorted(folder.glob("[!.]*")) + sorted(folder.glob("*/clip.*"))
        video = next((file for file in inside if file.suffix.lower() in VIDEO_SUFFIXES), None)
        advice = f"such as {video}" if video else "or the folder with the frames"
        raise InputError(f"{folder} holds no images: name a video, {advice}")
    longest, *others = sorted(series.values(), key=len, reverse=True)
    if len(longest) == 1:  # nothing is numbered, so nothing stands out as a stray
        longest += [name for (name,) in others]
    elif others and len(others[0]) > max(1, len(longest) // 4):
        raise InputError(
            f"{folder} holds more than one series of images, such as {min(longest)} and "
            f"{min(others[0])}: give each a folder of its own"
        )
    stems = Counter(stem(name) for name in longest)
    commonest, copies = stems.most_common(1)[0]
    if copies > 1:
        raise InputError(f"{folder} holds {commonest} in {copies} formats: keep one image a frame")
    return natsorted(
        longest,
        stem,
        alg=ns.IGNORECASE | (ns.FLOAT | ns.NOEXP if _are_times(longest) else ns.INT),
    )


def _are_times(names: list[str]) -> bool:
    """Names with one decimal number are times, in which 0.15 comes before 0.2."""
    return all(re.fullmatch(r"\D*\d+\.\d+\D*", stem(name)) for name in names)


def first_jump(names: list[str]) -> tuple[str, str] | None:
    """The names on each side of the first place where their numbers don't rise evenly."""
    digits, kind = (r"\d+\.\d+", float) if _are_times(names) else (r"\d+", int)
    numbers = [list(map(kind, re.findall(digits, stem(name)))) for name in names]
    if len(set(map(len, numbers))) > 1:
        return None
    steps = np.diff(np.array(numbers, dtype=object), axis=0).astype(float)
    counters = [column for column in steps.T if column.any()]
    # Rounded times, such as 0, 33, 67, step a little unevenly.
    jumps = [(each <= 0) | (each >= 1.5 * np.abs(each[each != 0]).min()) for each in counters]
    if jumps and all(each.any() for each in jumps):
        at = int(jumps[-1].argmax())
        return names[at], names[at + 1]
    return None


def split_by(option: str, names: list[str], stacks: bool) -> dict[str, list[str]]:
    """The names by the channel, or the position and depth, that they state, as `t01_c2` does.

    Such a number is a frame's own unless another counts the frames, or each file holds many.
    """
    label = _LABELS[option]
    groups = defaultdict(list)
    for name in names:
        groups["_".join(label.findall(stem(name)))].append(name)
    rests = Counter(label.sub("", stem(name)) for name in names)
    crossed = len(rests) < len(names) and (stacks or len(rests) > 1)
    return dict(natsorted(groups.items())) if crossed and len(groups) > 1 else {"": names}
