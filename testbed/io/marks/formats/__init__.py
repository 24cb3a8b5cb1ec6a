"""The registry of formats, which are told by content.

A format is a module with `read(document)`. It gives the points, or None for a document of
another format, or raises FormatError to say why a document of its own can't be read.
"""

from importlib import import_module

from testbed.io.marks.builder import FormatError, Points
from testbed.io.marks.document import Document

# The first to claim a document has it. Binary formats lead, as the others refuse what is not
# text, and a table with a tool's own columns goes before ours, which has only frame, x and y.
FORMATS = (
    "hdf5",
    "workbook",
    "vot_binary",
    "tracker",
    "cvat",
    "kinovea",
    "trackmate",
    "deeplabcut",
    "sleap",
    "trackpy",
    "imagej",
    "native",
    "boxes",
    "tracker_export",
)


def read_document(document: Document) -> Points:
    for name in FORMATS:
        if (points := import_module(f"{__name__}.{name}").read(document)) is not None:
            return points
    if document.xml is not None:
        raise FormatError("this XML is neither a Tracker project nor CVAT annotations")
    raise FormatError(
        "it has no header with the columns frame, x and y: make its first line name them, "
        "as in frame,x,y, with positions in pixels"
    )
