"""The benchmark's parts, as one report."""

from collections.abc import Mapping, Sequence

from reports.terminal.screen import progress_bar
from scenarios.bench import accuracy, speed
from testbed.experiments.benchmark import Protocol
from testbed.experiments.findings import Findings
from testbed.parts.extras import install_hint
from testbed.trackers.registry import ORACLE, REGISTRY, by_spec, installed


def accuracy_findings(
    names: Sequence[str],
    trackers: Sequence[str],
    settings: Mapping[str, object],
    seeds: range,
    protocol: Protocol,
    jobs: int | None,
) -> Findings:
    # A user's tracker alone has no rank, so it joins the usual field.
    if not any(by_spec(spec).is_registered for spec in trackers):
        trackers = [*trackers, *(name for name in installed() if name != ORACLE)]
    scenarios = [
        each.with_trackers(*trackers).resolved().with_settings(settings)
        for each in accuracy.entries(names)
    ]
    work = accuracy.jobs_for(scenarios, seeds, protocol)
    with progress_bar("runs", len(work)) as advance:
        sheets = accuracy.rank(work, jobs, advance)
    best = f"{sheets[0].rows[0][0]} has the least capped error on {accuracy.conditions(work)}."
    return Findings([best, accuracy.KEY], sheets)


def with_timings(found: Findings, only: str | None) -> Findings:
    """`only` names the one part that was asked for, if one was."""
    notes, sheets = list(found.notes), list(found.sheets)
    if len(installed()) < len(REGISTRY):
        notes.append(f"The other peers need {install_hint('opencv')}")
    if only in (None, "speed"):
        sheets.append(speed.speed_sheet())
    if only == "commands":
        from scenarios.bench.commands import command_sheets

        sheets += command_sheets()
    return Findings(notes, sheets)
