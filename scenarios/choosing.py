"""From what was typed to a scenario."""

from collections.abc import Mapping
from pathlib import Path

from rbfcore.errors import InputError
from reports.terminal.screen import tell
from scenarios import catalogue
from testbed.experiments.clips import CLIP, clips_of, footage_at, left_out, named_clip
from testbed.io.shell import command_line, path_word
from testbed.model.scenario import Scenario


def pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    for text in texts or []:
        if "=" not in text:
            raise InputError(f"{option} takes KEY=VALUE, such as target.turn_rate=4, not '{text}'")
    return {key: value for key, _, value in (text.partition("=") for text in texts or [])}


def choose_scenario(
    name: str,
    changes: list[str] | None = None,
    trackers: list[str] | None = None,
    recording: Mapping[str, object] | None = None,
    *,
    clips: bool = False,
) -> Scenario:
    """`recording` holds the settings that were given by options which only a video has.

    `clips` says that a whole folder of clips will do. Else `--set clip=NAME` must choose one.
    """
    recording, path = dict(recording or {}), Path(name)
    if catalogue.has(name):
        scenario = catalogue.load(name)
    elif "recording.reference" in recording or path.suffix or path.exists():
        scenario = Scenario(name=name).on_video(path)
    else:
        raise catalogue.unknown(name)
    if recording and not scenario.recording:
        option = next(iter(recording)).partition(".")[2]
        hint = "; set a scene's rate with --set clock.fps=RATE" * ("recording.fps" in recording)
        raise InputError(f"--{option} is for a video, and {name} is synthetic{hint}")
    scenario = scenario.with_trackers(*trackers) if trackers else scenario
    settings = recording | pairs("--set", changes)
    clip = settings.pop(CLIP, None)
    scenario = scenario.resolved().with_settings(settings)
    if (given := scenario.recording) and given.video and given.reference:
        scenario = scenario.with_settings({"recording.video": footage_at(given.video)})
    found = clips_of(scenario)
    if clip is not None:
        return named_clip(found, str(clip))
    if clips or not found:
        return scenario
    if len(found) == 1:
        for note in left_out(scenario):
            tell(note)
        return found.popitem()[1]
    choice = command_line(["--set", f"{CLIP}={next(iter(found))}"])
    whole = command_line(["rbftrack", "study", path_word(name)])
    raise InputError(
        f"{name} holds {len(found)} clips: choose one, as with {choice}, or run {whole}"
    )
