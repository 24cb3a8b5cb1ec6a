"""The numbers behind a page, as CSV that it carries."""

import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from reports.words import label
from testbed.io.tables import blocks, text_line
from testbed.measures.error import divergence, errors
from testbed.model.digits import decimals, time_step
from testbed.model.run import Run
from testbed.model.track import Status
from testbed.trackers.registry import ORACLE

MOST_PACKED = 12_000_000  # bytes
_LINES_AT_ONCE = 4096


class Download(NamedTuple):
    title: str
    file: str
    packed: str  # gzip, in base 64
    cut_at: int | None  # the rows that it has, if there was no room for all


def download(title: str, subject: str, ending: str, lines: Iterable[str]) -> Download:
    packer, packed, rest, count = zlib.compressobj(1, wbits=31), bytearray(), iter(lines), 0
    while (some := list(islice(rest, _LINES_AT_ONCE))) and len(packed) < MOST_PACKED:
        packed += packer.compress("".join(some).encode(errors="replace"))
        count += len(some)
    file = f"{label(PurePath(subject).stem, 100)}.{ending}.csv"
    return Download(
        title, file, b64encode(packed + packer.flush()).decode(), count - 1 if some else None
    )


def error_lines(run: Run) -> Iterator[str]:
    """A row for each frame and tracker: the answer that stood then, and how far off it was."""
    yield "frame,time,x,y,status,uncertainty,reference_x,reference_y,error,divergence,tracker\n"
    times = run.times if run.timed else run.times * np.nan
    row = f"{{:.0f}},{{:.{decimals(time_step(run.times), 3, least=6)}f}},{{:z.3f}},{{:z.3f}},{{}}"
    row += ",{:z.3f}" * 5
    words = [status.name.lower() for status in Status]
    for name, track in run.tracks.items():
        found, end = errors(run, name), f",{text_line([name])}"
        compared = ORACLE in run.tracks and name != ORACLE
        table = np.column_stack([
            run.frames, times, found.xy, track.status, found.uncertainty,
            run.seen_by(name).reference, found.error,
            divergence(run, name) if compared else times * np.nan,
        ])  # fmt: skip
        for values in blocks(table):
            status = words[int(values[4])]
            yield row.format(*values[:4], status, *values[5:]).replace("nan", "") + end
