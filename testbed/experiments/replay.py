"""The command that runs a scenario again."""

from testbed.io.shell import command_line, path_word
from testbed.model.scenario import Scenario
from testbed.parts.text import setting_text
from testbed.trackers.registry import ORACLE

PLAIN = Scenario(name="plain")  # the ready scenario that has every default


def replay_command(scenario: Scenario, seed: int, base: Scenario = PLAIN) -> str:
    """`base` is a scenario that the command line knows by its name."""
    if scenario.recording and scenario.recording.video and not base.recording:
        video = scenario.recording.video
        base = Scenario(name=str(video.absolute())).on_video(video)
    words = ["rbftrack", "run", path_word(base.name)]
    settings = scenario.differences(base)
    if scenario.trackers != base.trackers:
        words += [word for spec in scenario.trackers or [ORACLE] for word in ("--tracker", spec)]
    return command_line([*words, *setting_words(settings), "--seed", seed])


def setting_words(settings: dict[str, object]) -> list[str]:
    """A recording's settings have options of their own."""
    words = []
    for key, value in settings.items():
        section, _, name = key.partition(".")
        has_option = (
            section == "recording" and name not in ("video", "fields") and value is not None
        )
        text = setting_text(value)
        words += [f"--{name}", text] if has_option else ["--set", f"{key}={text}"]
    return words
