"""Tables exported by Tracker, which are refused: they are in world units."""

import re

from testbed.io.marks.builder import FormatError
from testbed.io.marks.document import Document


def read(document: Document) -> None:
    if document.table(_begins_with_time):
        raise FormatError(
            "it looks like a table exported by Tracker, which lacks pixels and frames: "
            "give the .trk file"
        )


def _begins_with_time(cells: list[str]) -> bool:
    """Titled t, or with no title and in Java's notation."""
    return len(cells) > 1 and bool(re.fullmatch(r"t|\d[.,]\d+E-?\d+", cells[0]))
