"""Kinovea's .kva, which is refused. So are its exports, which have times and no frames."""

from testbed.io.marks.builder import FormatError
from testbed.io.marks.document import Document


def read(document: Document) -> None:
    if document.xml is not None and document.xml.tag == "KinoveaVideoAnalysis":
        raise FormatError(
            "it is Kinovea's annotations, which are not read: write rows of frame,x,y, in pixels "
            "from the top left, or mark the video with rbftrack mark"
        )
