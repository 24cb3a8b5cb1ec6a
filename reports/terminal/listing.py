"""Scenarios and their settings."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from reports.terminal.screen import plain
from reports.terminal.table import FittedTable
from testbed.effects.declarations import Calm
from testbed.experiments.clips import CLIP, clips_of, left_out
from testbed.model.scenario import Scenario
from testbed.parts.text import setting_text

Entry = tuple[Scenario, str]  # with its description
_MOST_SETTINGS = 9  # that are spelled out in the catalogue


def catalogue_report(
    scenarios: Sequence[Entry], studies: Sequence[Entry], trackers: Sequence[str]
) -> RenderableType:
    def row(scenario: Scenario, description: str) -> list[Text]:
        changes = scenario.differences(Scenario()).items()
        settings = " ".join(f"{key}={setting_text(value)}" for key, value in changes)
        if len(changes) > _MOST_SETTINGS:
            settings = f"{len(changes)} settings, which `list {scenario.name}` shows"
        return [plain(scenario.name, "bold"), Text.assemble(description, (f"\n{settings}", "dim"))]

    return Group(
        FittedTable(["scenario", "what it is, and its settings"], (row(*e) for e in scenarios), 2),
        "",
        FittedTable(["study", "what it asks"], ((s.name, text) for s, text in studies), 2),
        "",
        f"Trackers: {', '.join(trackers)}",
        "`rbftrack list NAME` shows every setting, and with --tracker that tracker's.",
        "Change one with --set KEY=VALUE.",
    )


def settings_report(scenario: Scenario, trackers: Sequence[str] | None = None) -> RenderableType:
    """Every setting, or those of some trackers alone."""
    changed = scenario.differences(Scenario())
    owners = tuple(f"{scenario.tracker(spec).name}." for spec in trackers or ()) or ""
    declared = scenario.declarations()

    def meaning(key: str) -> Text:
        text = plain(scenario.meaning(key))
        return Text.assemble(text, "\n", _declared(declared[key])) if key in declared else text

    rows: list[tuple[object, ...]] = [
        (key, plain(setting_text(value), "bold" if key in changed else ""), meaning(key))
        for key, value in scenario.settings().items()
        if key.startswith(owners)
    ]
    if clips := clips_of(scenario):
        rows.insert(0, (CLIP, plain("all"), f"one of the folder's clips: {', '.join(clips)}"))
    return Group(
        FittedTable(["setting", "value", "meaning"], rows, 3), *map(plain, left_out(scenario))
    )


def _declared(calm: Calm) -> Text:
    """What `explain` sets it to, and what `hunt` searches."""
    searched = " to ".join(map(setting_text, calm.span or ())) or "each choice" * bool(calm.choices)
    hunted = f"; hunted: {searched}" * bool(searched)
    return plain(f"calm: {setting_text(calm.value)}{hunted}", "dim")
