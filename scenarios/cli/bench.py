"""`rbftrack bench`."""

from typing import Annotated, Literal

from typer import Argument, Option

from scenarios.cli import options as o

Subjects = Annotated[
    list[str] | None,
    Argument(
        metavar="[SCENARIO|FOLDER]...",
        help="Scenarios, and folders of clips [default: the ready nose-tracking scenarios].",
    ),
]
Only = Annotated[
    Literal["accuracy", "speed", "commands"] | None,
    Option(help="One part alone. `commands` times whole commands, and takes some minutes."),
]
H264 = Annotated[bool, Option("--h264", help="Compress synthetic scenes first.")]
MarkCount = Annotated[int | None, Option(min=1, metavar="N", help="Give N evenly spaced marks.")]
MarkEvery = Annotated[int | None, Option(min=1, metavar="N", help="Give a mark every N frames.")]


def bench(
    subjects: Subjects = None,
    only: Only = None,
    trackers: o.Trackers = None,
    changes: o.Changes = None,
    seed: o.Seed = 0,
    seeds: o.Seeds = None,
    h264: H264 = False,
    mark_count: MarkCount = None,
    mark_every: MarkEvery = None,
    jobs: o.Jobs = None,
    as_json: o.Json = False,
) -> None:
    """Rank our trackers and their peers, and time ours beside baselines."""
    from rbfcore.errors import InputError
    from reports.terminal.screen import progress_bar
    from scenarios.bench import accuracy, speed
    from scenarios.cli.answering import answer, quiet_trackers
    from scenarios.cli.choosing import pairs
    from testbed.experiments.benchmark import Terms
    from testbed.experiments.findings import Findings
    from testbed.parts.extras import install_hint
    from testbed.trackers import peers
    from testbed.trackers.registry import named, script_of

    if mark_count and mark_every:
        raise InputError("give --mark-count or --mark-every, not both")
    notes, sheets = [], []
    if "mosse" not in peers.installed():
        notes.append(f"The other peers need {install_hint('opencv')}")
    with quiet_trackers():
        if only in (None, "accuracy"):
            field = list(trackers or [])
            # A user's tracker alone has no rank, so it joins the usual field.
            if all(map(script_of, field)):
                field += ["anchored", "rbf", *peers.installed()]
            named(field)
            scenarios = [
                each.with_settings(pairs("--set", changes)).with_trackers(*field)
                for each in accuracy.entries(subjects or [])
            ]
            terms = Terms(h264, mark_count, mark_every)
            work = accuracy.jobs_for(scenarios, range(seed, seed + (seeds or 1)), terms)
            with progress_bar("runs", len(work)) as advance:
                sheets += accuracy.rank(work, jobs, advance)
            best = f"{sheets[0].rows[0][0]} has the least capped error"
            notes = [f"{best} on {accuracy.conditions(work)}.", accuracy.KEY, *notes]
        if only in (None, "speed"):
            sheets.append(speed.speed_sheet())
        if only == "commands":
            from scenarios.bench.commands import command_sheets

            sheets += command_sheets()
    answer(Findings(notes, sheets), as_json)
