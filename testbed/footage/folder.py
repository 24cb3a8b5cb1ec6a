"""A folder as one recording: an image a frame, or stacks that follow each other."""

from functools import partial
from pathlib import Path

from rbfcore.errors import InputError
from testbed.footage.choices import Choices, choose
from testbed.footage.names import first_jump, frame_names, list_images, pattern, split_by, stem
from testbed.footage.parts import Part, SinglePicture, check_single, open_part
from testbed.footage.stills import Stills, from_part, times_of
from testbed.io.suffixes import TIFF_SUFFIXES


def open_folder(folder: Path, choices: Choices) -> Stills:
    images = list_images(folder)
    if tiffs := [name for name in images if Path(name).suffix.lower() in TIFF_SUFFIXES]:
        from testbed.footage.tiff.stack import open_set

        if linked := open_set(folder, tiffs, choices):
            return from_part(folder, choices, linked)
    names, choices = _chosen(folder, frame_names(folder, images), choices)
    jump = first_jump(names)
    if jump and choices.fps is not None:
        # It may be lost frames, a pause or a clock's carry, so no time can be put on it.
        raise InputError(
            f"{folder} jumps from {jump[0]} to {jump[1]}, so one rate would give wrong "
            "times: leave out --fps, give each unbroken series a folder, or renumber the images"
        )
    first = open_part(folder / names[0], choices, alone=len(names) == 1)
    if first.count > 1:
        return _join_stacks(folder, choices, first, names, images)
    # There may be a great many, so each is opened only when its frame is read.
    part = partial(_single, folder.absolute(), names, choices, first.chosen)
    return Stills(folder, choices, [1] * len(names), part, names, None, first.notes)


def _chosen(folder: Path, names: list[str], choices: Choices) -> tuple[list[str], Choices]:
    """The files of the channel and series that were chosen, and the choices left for each file."""
    for option in ("series", "channel"):
        groups = split_by(option, names, stacks=True)
        if len(groups) == len(names) > 1:
            groups = split_by(option, names, _is_stack(folder / names[0], choices))
        if len(groups) > 1:
            index = choose(folder, option, getattr(choices, option), list(groups))
            names = list(groups.values())[index]
            choices = Choices(**choices._asdict() | {option: None})
    return names, choices


def _is_stack(path: Path, choices: Choices) -> bool:
    first_of_each = Choices(choices.fps, channel="0", series="0")
    return open_part(path, first_of_each, alone=True).count > 1


def _single(folder: Path, names: list[str], choices: Choices, chosen: str, at: int) -> Part:
    path = folder / names[at]
    if path.suffix.lower() not in TIFF_SUFFIXES:
        return SinglePicture(path)
    part = open_part(path, choices, alone=len(names) == 1)
    check_single(path, part.count)
    _check_alike(path, part, chosen)
    return part


def _check_alike(path: Path, part: Part, chosen: str) -> None:
    if part.chosen != chosen:
        raise InputError(
            f"{path} holds {part.chosen or 'one channel'}, but the folder's first file holds "
            f"{chosen or 'one channel'}: name one file, or give each recording a folder"
        )


def _join_stacks(
    folder: Path, choices: Choices, first: Part, names: list[str], images: list[str]
) -> Stills:
    # Cameras leave the first file's name bare, and number only those that follow it.
    bare = [
        name for name in images if all(_continues(other, name) for other in names if other != name)
    ]
    numbered = [name for name in names if name not in bare]
    if len(set(map(pattern, numbered))) > 1:
        raise InputError(
            f"{folder} holds several recordings, such as {names[0]} and {names[1]}: name one"
        )
    parts = [first]
    for name in names[1:]:
        try:
            parts.append(open_part(folder / name, choices, alone=False))
        except InputError as error:
            parts[-1].loss = parts[-1].loss or str(error)
            break
    if bare and bare[0] not in names:
        opening = open_part(folder / bare[0], choices, alone=False)
        if opening.count > 1:
            names, parts = [bare[0], *names], [opening, *parts]
    for name, part in zip(names, parts, strict=False):
        _check_alike(folder / name, part, first.chosen)
    # Frames after a loss would get wrong numbers.
    kept = next((at + 1 for at, part in enumerate(parts) if part.loss), len(parts))
    names, parts = names[:kept], parts[:kept]
    counts = [part.count for part in parts]
    notes = (
        list(first.notes)
        if len(parts) == 1
        else [
            f"{folder} is read as one recording of {sum(counts):,} frames, "
            f"from {names[0]} to {names[-1]}"
        ]
    )
    if jump := first_jump(numbered):
        notes.append(f"{folder} jumps from {jump[0]} to {jump[1]}: frames may be missing there")
    times = times_of(parts, unbroken=not jump)
    return Stills(folder, choices, counts, parts.__getitem__, names, times, notes)


def _continues(name: str, bare: str) -> bool:
    """As `rec_1.tif` or `rec@0001.tif` continues `rec.tif`, and `rec10.tif` not `rec1.tif`."""
    return (
        Path(name).suffix == Path(bare).suffix
        and stem(name).startswith(stem(bare))
        and pattern(name) != pattern(bare)
    )
