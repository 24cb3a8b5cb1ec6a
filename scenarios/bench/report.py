"""The benchmark's parts, as one report."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from rbfcore.errors import InputError
from reports.terminal.screen import progress_bar
from reports.words import count
from scenarios.bench import accuracy, footage, speed
from scenarios.bench.corpora import DEFAULT_SUITE, Selection
from scenarios.bench.records import Trial, read_records
from testbed.experiments.benchmark import Protocol
from testbed.experiments.findings import Findings
from testbed.experiments.workers import Workers
from testbed.parts.extras import install_hint
from testbed.trackers.registry import ORACLE, REGISTRY, by_spec, installed


def accuracy_findings(
    chosen: Selection,
    trackers: Sequence[str],
    protocol: Protocol,
    earlier: Sequence[Path],
    jobs: int | None,
) -> Findings:
    """Each of `trackers` is run. The usual field is run where `earlier` has no result for it."""
    # A user's tracker alone has no rank, so it joins the usual field.
    is_ranked = any(by_spec(spec).is_registered for spec in trackers)
    field = [] if is_ranked else [name for name in installed() if name != ORACLE]
    known = {record.key: record for file in earlier for record in read_records(file)}
    entries = chosen.entries([*trackers, *field], None if earlier else DEFAULT_SUITE)
    # A corpus that is named has the clips and seeds that were asked for, and no others.
    named = {entry.corpus for entry in entries}
    others = [r for r in known.values() if r.corpus not in named]
    kept = [r for r in others if not (chosen.tuning and r.set_aside)]
    trials = [Trial(entry, replace(protocol, loose=entry.loose)) for entry in entries]
    taken = [trial.take(known.values(), besides=trackers) for trial in trials]
    fresh = _each(Trial.run, [t.without(old) for t, old in zip(trials, taken, strict=True)], jobs)
    records = [r for new, old in zip(fresh, taken, strict=True) for r in new + old] + kept
    if all(record.held is None for record in records):
        raise InputError(
            "every frame with a reference is given as a mark, so none is left to score"
        )
    found = accuracy.findings(records)
    if reused := len(records) - sum(map(len, fresh)):
        files = ", ".join(map(str, earlier))
        found.notes.append(f"{count(reused, 'result')} came from {files}, with no new run.")
    return found


def footage_findings(chosen: Selection, protocol: Protocol, jobs: int | None) -> Findings:
    entries = chosen.entries([ORACLE], DEFAULT_SUITE)
    return footage.findings(entries, _each(partial(footage.measure, protocol), entries, jobs))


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
    return replace(found, notes=notes, sheets=sheets)


def _each[Job, Answer](
    work: Callable[[Job], Answer], jobs: Sequence[Job], workers: int | None
) -> list[Answer]:
    """The answers, in the order of the jobs."""
    answers = {}
    with progress_bar("runs", len(jobs)) as advance, Workers(workers) as pool:
        for place, answer in pool.map(partial(_numbered, work), enumerate(jobs)):
            answers[place] = answer
            advance(1)
    return [answers[place] for place in range(len(jobs))]


def _numbered[Job, Answer](
    work: Callable[[Job], Answer], job: tuple[int, Job]
) -> tuple[int, Answer]:
    return job[0], work(job[1])
