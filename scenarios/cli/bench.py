"""`rbftrack bench`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from scenarios.cli import options as o

Names = Annotated[
    list[str] | None,
    Argument(
        metavar="[SCENARIO|SUITE|FOLDER]...",
        help="Scenarios, suites of them, and folders of clips [default: the suite `nose`].",
    ),
]
Only = Annotated[
    Literal["accuracy", "speed", "commands", "footage"] | None,
    Option(
        help="One part alone. `commands` times whole commands, and takes some minutes. "
        "`footage` measures the pictures and their targets, and runs no tracker."
    ),
]
Loose = Annotated[
    list[Path] | None,
    Option(metavar="FOLDER", help="Clips whose references are several pixels off."),
]
SetAside = Annotated[
    list[Path] | None,
    Option(metavar="FOLDER", help="Clips of which every third, by name, is reported apart."),
]
Tuning = Annotated[bool, Option("--tuning", help="Leave out the clips that are set aside.")]
Earlier = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="Take results from an earlier --json; --tracker runs anew."),
]
H264 = Annotated[bool, Option("--h264", help="Compress synthetic scenes first.")]
MarkCount = Annotated[int | None, Option(min=1, metavar="N", help="Give N evenly spaced marks.")]
MarkEvery = Annotated[int | None, Option(min=1, metavar="N", help="Give a mark every N frames.")]


def bench(
    names: Names = None,
    only: Only = None,
    loose: Loose = None,
    set_aside: SetAside = None,
    tuning: Tuning = False,
    earlier: Earlier = None,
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
    from scenarios.bench.corpora import Selection
    from scenarios.bench.report import accuracy_findings, footage_findings, with_timings
    from scenarios.choosing import pairs
    from scenarios.cli.answering import answer
    from scenarios.outputs import users_output_aside
    from testbed.experiments.benchmark import Protocol
    from testbed.experiments.findings import Findings

    if mark_count and mark_every:
        raise InputError("give --mark-count or --mark-every, not both")
    found, protocol = Findings([], []), Protocol(h264, mark_count, mark_every, timeout)
    chosen = Selection(
        names or [], loose or [], set_aside or [], tuning,
        range(seed, seed + (seeds or 1)), pairs("--set", changes),
    )  # fmt: skip
    with users_output_aside():
        if only in (None, "accuracy"):
            found = accuracy_findings(chosen, trackers or [], protocol, earlier or [], jobs)
        if only == "footage":
            found = footage_findings(chosen, protocol, jobs)
        else:
            found = with_timings(found, only)
    answer(found, as_json)
