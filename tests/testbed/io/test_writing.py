import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rbfcore.errors import InputError
from testbed.io.writing import check_outputs, unused_name, write_text, writing


@pytest.fixture
def old():
    Path("old.csv").write_text("old")
    return Path("old.csv")


def test_an_existing_file_is_replaced_only_by_force_and_keeps_its_permissions(old):
    old.chmod(0o600)
    with pytest.raises(InputError, match="--force"):
        write_text(old, ["new"])
    assert old.read_text() == "old"
    write_text(old, ["new"], force=True)
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_never_replaced_under_any_name(old, link):
    link(Path("alias.csv"), old)
    for name in ("alias.csv", old, old.absolute()):
        with pytest.raises(InputError, match="is an input"):
            write_text(Path(name), ["new"], [old], force=True)


def test_a_picture_may_not_join_a_folder_of_frames():
    Path("frames").mkdir()
    check_outputs([Path("frames/track.csv")], [Path("frames")])
    with pytest.raises(InputError, match="one of the frames"):
        check_outputs([Path("frames/7.png")], [Path("frames")], force=True)


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(old):
    def lines():
        yield "new" * 100_000
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_text(old, lines(), force=True)
    assert old.read_text() == "old"
    assert list(Path().iterdir()) == [old]


def test_a_file_that_appears_during_the_write_is_kept():
    def lines():
        Path("late.csv").write_text("theirs")
        yield "ours"

    with pytest.raises(InputError, match="exists"):
        write_text(Path("late.csv"), lines())
    assert Path("late.csv").read_text() == "theirs"


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["a.csv", "./a.csv"], "two outputs"),
        (["."], "a folder"),
        (["nowhere/a.csv"], "no folder nowhere"),
        (["pipe"], "not an ordinary file"),
    ],
)
def test_what_cannot_be_written_is_refused_beforehand(names, words):
    os.mkfifo("pipe")
    with pytest.raises(InputError, match=words):
        check_outputs(map(Path, names), force=True)


def test_an_unused_name_passes_over_taken_ones(old):
    Path("old.partial.csv").touch()
    assert unused_name(old, "partial") == Path("old.partial2.csv")


def test_a_write_clears_the_work_folder_of_a_dead_run_and_no_other():
    script = (
        "import pathlib, sys\n"
        "from testbed.io.drafts import draft_folder\n"
        "with draft_folder(pathlib.Path()) as folder:\n"
        "    (folder / 'half.mp4').touch()\n"
        "    print(folder / 'half.mp4', flush=True)\n"
        "    sys.stdin.read()"
    )
    Path(".rbftrack-settings/drafts").mkdir(parents=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as other:
        theirs = Path(other.stdout.readline().strip())
        write_text(Path("a.csv"), ["a"])
        assert theirs.is_file()
        other.kill()
    with writing(Path("b.csv")) as ours:
        ours.write_text("b")
        write_text(Path("c.csv"), ["c"])
    assert sorted(map(str, Path().iterdir())) == [".rbftrack-settings", "a.csv", "b.csv", "c.csv"]


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "No space left on device"),
        (ValueError("Image size is\ntoo large"), "Image size is too large"),
        (MemoryError(), "MemoryError"),
    ],
)
def test_a_failed_write_names_its_file(error, cause):
    message = f"^plot.png can't be written: {cause}$"
    with pytest.raises(InputError, match=message), writing(Path("plot.png")):
        raise error
    assert not list(Path().iterdir())


def test_a_name_that_is_too_long_is_refused():
    with pytest.raises(InputError, match="can't be written"):
        check_outputs([Path("a" * 300)])
