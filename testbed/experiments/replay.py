"""The command that runs a scenario again."""

import shlex

from testbed.model.scenario import Scenario, setting_text
from testbed.trackers.registry import ORACLE

PLAIN = Scenario(name="plain")  # the ready scenario that has every default


def replay_command(scenario: Scenario, seed: int, base: Scenario = PLAIN) -> str:
    """`base` is a scenario that the command line knows by its name."""
    if scenario.recording and not base.recording:
        video = scenario.recording.video
        base = Scenario(name=str(video.absolute())).on_video(video)
    words = ["rbftrack", "run", base.name]
    for key, value in scenario.differences(base).items():
        part, _, name = key.partition(".")
        text = setting_text(value)
        words += (
            [f"--{name}", text]
            if part == "recording" and name != "video"
            else ["--set", f"{key}={text}"]
        )
    if scenario.trackers != base.trackers:
        words += [word for spec in scenario.trackers or [ORACLE] for word in ("--tracker", spec)]
    return shlex.join([*words, "--seed", str(seed)])
