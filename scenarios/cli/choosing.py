"""From what was typed to a scenario."""

from pathlib import Path

from rbfcore.errors import InputError
from scenarios import catalogue
from testbed.model.scenario import Scenario, setting_key


def pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    for text in texts or []:
        if "=" not in text:
            raise InputError(f"{option} takes KEY=VALUE, such as target.turn_rate=4, not '{text}'")
    split = (text.partition("=") for text in texts or [])
    return {setting_key(key): value for key, _, value in split}


def choose_scenario(
    name: str,
    changes: list[str] | None,
    trackers: list[str] | None,
    reference: Path | None = None,
    **footage: str | float | None,
) -> Scenario:
    """`footage` holds the options that only a recording has: point, start, end, step and fps."""
    given = {key: value for key, value in footage.items() if value is not None}
    path = Path(name)
    if catalogue.has(name):
        scenario = catalogue.load(name)
    elif reference or path.suffix or path.exists():
        scenario = Scenario(name=name).on_video(path)
    else:
        raise catalogue.unknown(name)
    options = given | ({"reference": reference} if reference else {})
    if options and not scenario.recording:
        hint = "; set a scene's rate with --set clock.fps=RATE" if "fps" in options else ""
        raise InputError(f"--{next(iter(options))} is for a video, and {name} is synthetic{hint}")
    settings = {f"recording.{key}": value for key, value in options.items()}
    scenario = scenario.with_settings(settings | pairs("--set", changes))
    return scenario.with_trackers(*trackers) if trackers else scenario
