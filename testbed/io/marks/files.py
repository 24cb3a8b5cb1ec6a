"""From a file on disk, or a zip archive of such files, to its points."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from testbed.io.archive import Archive, ArchiveError, open_archive
from testbed.io.marks.builder import FormatError, Points
from testbed.io.marks.document import MAX_BYTES, Document
from testbed.io.marks.footage import Footage
from testbed.io.marks.formats import read_document, workbook

_ZIP = b"PK\x03\x04"
_START = 4096  # bytes: enough to name a format


def read_file(path: Path, footage: Footage | None) -> Points:
    """The points of several projects carry their names."""
    points: Points = {}
    with documents(path, footage) as found:
        for document in found:
            prefix = f"{document.path.with_suffix('')}:" if len(found) > 1 else ""
            points |= {prefix + point: rows for point, rows in read_document(document).items()}
    return points


@contextmanager
def documents(path: Path, footage: Footage | None) -> Iterator[list[Document]]:
    """The file itself, or those with marks in an archive, which is open meanwhile."""
    size = path.stat().st_size
    with path.open("rb") as file:
        content = file.read(_START)
        if not content.startswith(_ZIP):
            content += file.read() if size <= MAX_BYTES else b""
            yield [Document(path, size, content, footage)]
            return
    try:
        with open_archive(path) as archive:
            yield _members(archive, footage)
    except ArchiveError as error:
        raise FormatError(str(error)) from error


def _members(archive: Archive, footage: Footage | None) -> list[Document]:
    """Of Tracker's .trz or CVAT's export."""
    workbook.check_archive(archive)
    members = {name: path for name in archive.names if _holds_marks(path := PurePosixPath(name))}
    if not members:
        raise FormatError("it holds no Tracker project or CVAT annotations; unzip it first")
    archive.check_size(members, MAX_BYTES)
    contents = {path: archive.read(name, MAX_BYTES) for name, path in members.items()}
    return [Document(path, len(each), each, footage, archive) for path, each in contents.items()]


def _holds_marks(path: PurePosixPath) -> bool:
    is_resource_fork = path.name.startswith("._")  # macOS adds these
    return not is_resource_fork and (
        path.suffix.lower() == ".trk" or path.name == "annotations.xml"
    )
