"""The registry of formats, which are told by content.

A format is a module with `read(document)`. It gives the points, or None for a document of
another format, or raises FormatError to say why a document of its own can't be read.
"""

from testbed.io.marks.builder import FormatError, Points
from testbed.io.marks.document import Document
from testbed.io.marks.formats import (
    boxes,
    cvat,
    deeplabcut,
    hdf5,
    imagej,
    kinovea,
    native,
    sleap,
    tracker,
    tracker_export,
    trackmate,
    trackpy,
    vot_binary,
    workbook,
)

# The first to claim a document has it. Binary formats lead, as the others refuse what is not
# text, and a table with a tool's own columns goes before ours, which has only frame, x and y.
READERS = (
    hdf5.read,
    workbook.read,
    vot_binary.read,
    tracker.read,
    cvat.read,
    kinovea.read,
    trackmate.read,
    deeplabcut.read,
    sleap.read,
    trackpy.read,
    imagej.read,
    native.read,
    boxes.read,
    tracker_export.read,
)


def read_document(document: Document) -> Points:
    for read in READERS:
        if (points := read(document)) is not None:
            return points
    if document.xml is not None:
        raise FormatError("this XML is neither a Tracker project nor CVAT annotations")
    raise FormatError(
        "it has no header with the columns frame, x and y: make its first line name them, "
        "as in frame,x,y, with positions in pixels"
    )
