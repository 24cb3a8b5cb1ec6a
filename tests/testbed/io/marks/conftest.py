import pytest


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    """Put text or bytes in a file, and give its path."""
    folder = tmp_path_factory.mktemp("references")

    def write_file(content, name="marks.csv"):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
