import json
from pathlib import Path

import pytest

from testbed import load_study

STORED = Path(__file__).parent / "version1"


def as_in(shown, printed):
    """Without the figures that later releases added."""
    if isinstance(printed, dict):
        return {key: as_in(shown[key], value) for key, value in printed.items()}
    if isinstance(printed, list):
        return [as_in(*pair) for pair in zip(shown, printed, strict=True)]
    return shown


def test_the_rows_of_the_first_release_give_what_it_printed(command):
    shown = json.loads(command("report", STORED / "rows.csv", "--json").out)
    printed = json.loads((STORED / "rows.json").read_text())
    for key in ("cells", "seeds", "judged_by"):
        assert as_in(shown[key], printed[key]) == printed[key]
    assert load_study(STORED / "rows.csv", drift=True).judged_by == "drift_onset"


def test_its_search_is_shown_as_a_search(command):
    done = command("report", STORED / "break_rows.csv", "--html", "a.html")
    assert done.out.startswith("rbf breaks above target.turn_rate = 5.")
    assert "rbf breaks above" in Path("a.html").read_text()


@pytest.mark.parametrize("edit", [(",rbf,", ",rfb,"), ("0.5220450618633142,0.39", "999,0.39")])
def test_an_edited_row_is_refused(command, edit):
    Path("rows.csv").write_text((STORED / "rows.csv").read_text().replace(*edit, 1))
    assert command("report rows.csv").refused("line 2")
