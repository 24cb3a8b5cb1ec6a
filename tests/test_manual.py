"""Runs every example in the manual, a page at a time and in order.

A Python block that begins with `# file: NAME` is saved under that name. Blocks of `text`
need a person at a window, or set up the machine. An `output` block is what the example before it
prints, standard error last, with `...` for what is left out.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(
    r"^```(python|sh)\n(.*?)^```\n(?:\n```output\n(.*?)^```)?", re.MULTILINE | re.DOTALL
)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

# Long commands whose output is not shown run on less work. The last of a repeated option counts.
LESS_WORK = {
    "study": "--seeds 2 --jobs 1 --set clock.frames=40",
    "paper": "--seeds 1 --jobs 1 --set clock.frames=20 --radius 2.25",
    "bench": "--seeds 1 --jobs 1 --set clock.frames=5",
}


@pytest.fixture
def shell(command, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # they double a small test's time
    monkeypatch.setattr("scenarios.bench.speed._ROUNDS", 1)

    def run(line, in_full):
        words = shlex.split(line.removeprefix("uv run "), comments=True)
        if line.startswith("uv run pytest"):
            return ""  # this very suite
        if words[0] == "rbftrack":
            less = "" if in_full else LESS_WORK.get(words[1], "")
            code, out, err = command(f"{shlex.join(words[1:])} {less}")
            code -= line.endswith("# exits with 1")
        else:
            done = subprocess.run(line, shell=True, capture_output=True, text=True)
            code, out, err = done.returncode, done.stdout, done.stderr
        assert code == 0, f"{line}\n{out}{err}"
        return out + err

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, shell, capfd, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())  # as for a user's own script
    names = {"__name__": "__main__"}
    for language, code, shown in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        if language == "sh":
            printed = "".join(shell(line, bool(shown)) for line in code.splitlines() if line)
        else:
            if named := re.match(r"# file: (\S+)", code):
                Path(named[1]).write_text(code, encoding="utf-8")
                sys.modules.pop(Path(named[1]).stem, None)  # another test's, of the same name
            if not named or "__main__" in code:
                exec(code, {"__name__": "__main__"} if named else names)
            printed = "".join(capfd.readouterr())
        if shown:
            assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), code + printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target, heading in re.findall(
        r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w-]", "", t.lower().replace(" ", "-")) for t in titles]
