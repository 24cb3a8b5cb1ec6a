"""HDF5 files of SLEAP and DeepLabCut, which are refused. Both tools also write a CSV."""

from testbed.io.marks.builder import FormatError
from testbed.io.marks.document import Document

_SLEAP = "in SLEAP, choose File > Export Analysis CSV, and give that"
_DEEPLABCUT = (
    "give the CSV of the same name, which deeplabcut.analyze_videos_converth5_to_csv writes "
    "where there is none"
)


def read(document: Document) -> None:
    if not document.content.startswith(b"\x89HDF"):
        return
    name = document.path.name.lower()
    if name.endswith((".slp", ".analysis.h5")):
        raise FormatError(f"it is SLEAP's HDF5, which is not read: {_SLEAP}")
    if "dlc" in name or name.startswith(("collecteddata", "machinelabels")):
        raise FormatError(f"it is DeepLabCut's HDF5, which is not read: {_DEEPLABCUT}")
    raise FormatError(f"it is HDF5, which is not read: for DeepLabCut's, {_DEEPLABCUT}; {_SLEAP}")
