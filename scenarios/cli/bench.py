"""`rbftrack bench`."""

from typing import Annotated, Literal

from typer import Argument, Option

from scenarios.cli import options as o

Names = Annotated[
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
    names: Names = None,
    only: Only = None,
    trackers: o.Trackers = None,
    timeout: o.Timeout = o.TIMEOUT,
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
    from scenarios.bench.report import accuracy_findings, with_timings
    from scenarios.choosing import pairs
    from scenarios.cli.answering import answer
    from scenarios.outputs import users_output_aside
    from testbed.experiments.benchmark import Protocol
    from testbed.experiments.findings import Findings

    if mark_count and mark_every:
        raise InputError("give --mark-count or --mark-every, not both")
    found, protocol = Findings([], []), Protocol(h264, mark_count, mark_every, timeout)
    with users_output_aside():
        if only in (None, "accuracy"):
            found = accuracy_findings(
                names or [], trackers or [], pairs("--set", changes),
                range(seed, seed + (seeds or 1)), protocol, jobs,
            )  # fmt: skip
        found = with_timings(found, only)
    answer(found, as_json)
