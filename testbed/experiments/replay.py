"""The command that runs a scenario again."""

import ast
from collections.abc import Iterator
from pathlib import Path

from testbed.io.shell import command_line, path_word
from testbed.model.scenario import Scenario
from testbed.parts.loading import load_script
from testbed.parts.part import Part
from testbed.parts.text import setting_text
from testbed.trackers.registry import ORACLE

PLAIN = Scenario(name="plain")  # the ready scenario that has every default
NO_COMMAND = "No command can replay it"


def replay_command(scenario: Scenario, seed: int, base: Scenario = PLAIN) -> str:
    """Or, where no command would give the same run, a sentence that says so. The seed is last.

    `base` is a scenario that the command line knows by its name.
    """
    if scenario.recording and scenario.recording.video and not base.recording:
        video = scenario.recording.video
        base = Scenario(name=str(video.absolute())).on_video(video)
    needed = _unnameable(scenario)
    if needed != _unnameable(base):
        scripts = (each for each in _scripts(scenario) if _unnameable(each) == needed)
        if (found := next(scripts, None)) is None:
            names = " and ".join(needed)
            return f"{NO_COMMAND}, as only Python can make {names}: simulate it with seed {seed}"
        base = found
    words = ["rbftrack", "run", path_word(base.name)]
    if scenario.trackers != base.trackers:
        words += [word for spec in scenario.trackers or [ORACLE] for word in ("--tracker", spec)]
        base = base.with_trackers(*scenario.trackers)
    return command_line([*words, *setting_words(scenario.differences(base)), "--seed", seed])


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


def _unnameable(scenario: Scenario) -> dict[str, object]:
    """The parts that no option can name, so that only a scenario's script can bring them."""
    return {part.name: part.code for part in scenario.parts() if _has_no_name(part)}


def _has_no_name(part: Part) -> bool:
    if part.file and getattr(part.code, "__module__", None) == "__main__":
        return _changes_itself(part.file)
    return not (part.is_registered or part.file)


def _scripts(scenario: Scenario) -> Iterator[Scenario]:
    """The scenario of the script that it came from, if it did."""
    if scenario.name.endswith(".py") and (file := Path(scenario.name)).is_file():
        found = getattr(load_script(file), "scenario", None)
        if isinstance(found, Scenario) and bool(found.recording) == bool(scenario.recording):
            yield found.model_copy(update={"name": str(file.absolute())})


def _changes_itself(program: Path) -> bool:
    """Whether the running program assigns to its globals in code that loading it would skip."""
    body = ast.parse(program.read_bytes()).body
    skipped = [node for node in body if isinstance(node, ast.If | ast.FunctionDef)]
    loaded = {getattr(node, "name", "") for node in body}
    loaded |= {name for node in body if node not in skipped for name in _assigned(node, True)}
    return any(loaded & set(_assigned(node, isinstance(node, ast.If))) for node in skipped)


def _assigned(code: ast.stmt, is_global: bool) -> Iterator[str]:
    """The globals that a statement binds, or whose attributes or items it sets."""
    for node in () if isinstance(code, ast.ClassDef) else ast.walk(code):
        if isinstance(node, ast.Global):
            yield from node.names
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            owner = node
            while isinstance(owner, ast.Attribute | ast.Subscript):
                owner = owner.value
            if isinstance(owner, ast.Name) and (is_global or owner is not node):
                yield owner.id
