"""The VOT toolkit's binary results, which are refused."""

import re

from testbed.io.marks.builder import FormatError
from testbed.io.marks.document import Document

_START = re.compile(rb"\x01\0...\0[\0-\x04]", re.DOTALL)  # version, length, first region's kind


def read(document: Document) -> None:
    if _START.match(document.content):
        raise FormatError(
            "it is a binary result of the VOT toolkit, which is not read: save it as text, with "
            "write_trajectory('vot.txt', read_trajectory(FILE)) from vot.region.io"
        )
