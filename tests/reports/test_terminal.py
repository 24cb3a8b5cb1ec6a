"""What the terminal shows, read back from its text as a person would."""

import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Group

from reports.study_words import study_verdicts
from reports.terminal.plot import Scale, Strip
from reports.terminal.run import run_report
from reports.terminal.screen import as_text, plain
from reports.terminal.study import study_report
from reports.terminal.table import FittedTable
from reports.terminal.tracks import track_report
from reports.words import moment, verdicts
from testbed import scores

NAMES = st.text("ab_.尾 -", min_size=1, max_size=90).filter(str.strip)
ERRORS = st.floats(0, 20) | st.floats(0, 0.3) | st.floats(0, 5000)


def panels(text):
    """Each plot, as its rows' labels and what is drawn in them."""
    found = re.findall(r"(?:^ *\S+ ┤.*\n)+", text, re.MULTILINE)
    return [re.findall(r"(\S+) ┤(.*)", each) for each in found]


def claims(labels, label, value):
    """Whether a reader would look for this value in the row with this label."""
    numbers = [float(each.rstrip("%")) for each in labels if each[0] != ">"]
    if label[0] == ">":
        return value >= float(label[1:]) - 1e-9
    return abs(value - float(label.rstrip("%"))) <= (numbers[0] - numbers[1]) / 2 + 1e-9


def drawn(panel, first, last):
    """The labels of the rows that have a curve in these columns."""
    return [label for label, row in panel if re.search("[⠁-⣿↑]", row[first : last + 1])]


def assert_fits(text):
    for line in text.splitlines():
        assert cell_len(line) <= 80, line
        assert line.count("[") == line.count("]"), line


@given(
    st.lists(ERRORS | st.floats(-30, 0), min_size=1, max_size=9),
    st.integers(3, 12),
    st.sampled_from([16, np.inf]),
)
def test_every_value_lies_in_the_row_that_its_label_says(values, rows, cap):
    strip = Strip(0, 8, 80, Scale.fitting([np.array(values)], rows, cap))
    for place, value in enumerate(values):
        (panel,) = panels(as_text(Group(*strip.curve(np.array([place]), np.array([value]), ""))))
        labels = [label for label, _ in panel]
        (label,) = drawn(panel, 0, 80)
        assert claims(labels, label, value)
        assert "0" in labels
        assert len(labels) <= rows


@settings(max_examples=30)
@given(st.lists(st.tuples(ERRORS, ERRORS), min_size=1, max_size=3), st.floats(0, 1.9))
def test_a_runs_panels_share_true_labels(made_run, halves, oracle):
    errors = {f"t{n}": np.repeat(pair, 20) for n, pair in enumerate(halves)}
    text = as_text(run_report(made_run(errors | {"oracle": np.full(40, oracle)})))
    found = panels(text)
    labels = [label for label, _ in found[0]]
    for panel, pair in zip(found, halves, strict=True):
        assert [label for label, _ in panel] == labels
        assert {label for label, row in panel if "·" in row} <= {"2"}
        for error, columns in zip(pair, ((0, 30), (42, 80)), strict=True):
            rows = drawn(panel, *columns)
            assert rows
            assert all(claims(labels, row, error - oracle) for row in rows)


def test_an_error_beyond_the_scale_is_told_as_such(made_run):
    text = as_text(run_report(made_run({"a": np.repeat([0.5, 2270], 20)})))
    assert "↑ up to 2,270" in text
    assert panels(text)[0][0][1].count("↑") == 20


@settings(max_examples=20)
@given(
    st.dictionaries(
        NAMES, st.lists(ERRORS | st.just(np.nan), min_size=3, max_size=3), min_size=1, max_size=3
    )
)
def test_no_line_of_a_run_or_a_track_passes_80_columns(made_run, thirds):
    errors = {name: np.repeat(each, 12) for name, each in thirds.items()}
    assert_fits(as_text(run_report(made_run(errors), 80, details=True)))
    assert_fits(as_text(track_report(made_run(errors, scored=False), 80)))


@settings(max_examples=15)
@given(
    st.dictionaries(
        NAMES,
        st.lists(st.floats(-1e6, 1e6) | NAMES, min_size=1, max_size=2, unique=True),
        max_size=3,
    ),
    st.lists(NAMES, min_size=1, max_size=2, unique=True),
    st.randoms(use_true_random=False),
)
def test_no_line_of_a_study_passes_80_columns_or_breaks_an_interval(
    made_study, grid, trackers, random
):
    plan = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    study = made_study(plan, lambda *_: random.choice([None, 1, 30, 60]), trackers, seeds=2)
    assert_fits(as_text(study_report(study, 80, details=True)))
    assert all(study.summary(c, t).error.high <= 16 for c in study.cells for t in trackers)


@given(st.integers(40, 80), st.integers(1, 14))
def test_intervals_stay_whole_in_sentences_and_wide_tables(indent, columns):
    assert_fits(as_text(Group(plain(f"{'x' * indent} breaks above 12.5 [10.25, 14.75]."))))
    figures = [f"{n}.25 [{n}.00, {n}.50]" for n in range(columns)]
    text = as_text(FittedTable(["", *["a long heading"] * columns], [["x" * indent, *figures]]))
    assert_fits(text)
    assert all(figure in text for figure in figures)


@pytest.mark.parametrize(
    "line",
    [
        "list",
        "list solid-pass",
        "explain aircraft --set target.turn_rate=40 --set clock.frames=30",
        "study aircraft --break target.turn_rate=0,3 --set clock.frames=15 --seeds 2 --jobs 1",
        "hunt plain --tracker rbf --runs 4 --set clock.frames=20 --jobs 1",
    ],
)
def test_no_line_of_the_other_reports_passes_80_columns(command, line):
    lines = command(line).out.splitlines()
    assert len(lines) > 3
    assert max(cell_len(each) for each in lines if not each.startswith("rbftrack ")) <= 80


def test_survival_curves_and_their_medians_can_be_told_apart_when_piped(made_study):
    study = made_study([{"k": k} for k in (1, 2, 3, 4)], lambda _, seed, k: 40 + 2 * seed + k // 4)
    text = as_text(study_report(study))
    text = text.partition("no onset yet")[2].partition("no knee yet")[0]
    rows = dict(panels(text)[0])
    assert set(rows["100%"]) == set("abcd")
    assert [set(line) & set("abcd") for line in re.findall("^median (.*)", text, re.M)] == [
        {letter} for letter in "abcd"
    ]


def test_a_sweep_is_a_curve_in_its_band_and_long_tables_wait_for_details(made_study):
    def onset(tracker, seed, k, *_):
        return 90 - 10 * k + 4 * seed if tracker == "rbf" else None

    study = made_study([{"k": k} for k in range(2, 9)], onset, ("rbf", "b"))
    text = as_text(study_report(study))
    panel = panels(text)[0]
    for cell, column in ((study.cells[0], 0), (study.cells[-1], 71)):
        (label,) = drawn(panel, column, column)
        assert claims([*dict(panel)], label, study.summary(cell, "rbf").error.value)
    assert any("░" in row for _, row in panel)
    assert "--details adds 7 paired comparisons" in text
    assert as_text(study_report(study, details=True)).count("rbf - b") == 7

    study = made_study([{"k": k, "j": j} for k in (2, 8) for j in "xy"], onset, ("rbf", "b"))
    assert re.search(r"^8 +█+ 13.2 +█+ 13.2$", as_text(study_report(study)), re.MULTILINE)


def test_a_wide_heat_map_stays_in_one_piece(made_study):
    plan = [{"k": k, "j": j} for k in (1, 2) for j in range(12)]
    text = as_text(
        study_report(made_study(plan, lambda _, s, k, j: 9 if j >= 5 * k else None, seeds=1))
    )
    heading, *rows = text.partition("runs that diverge, %\n")[2].splitlines()[:3]
    assert [row.index("█") for row in rows] == [heading.index("5"), heading.index("10")]


@pytest.mark.parametrize(
    ("onset", "headline"),
    [
        (
            lambda s, k: 80 - 20 * k + s,
            "diverges sooner as k rises: the median onset of all runs is frame 62 at 1, "
            "and frame 22 at 3.",
        ),
        (lambda s, k: 20 * k + s, "diverges sooner as k falls"),
        (lambda s, k: 20 + s if k == 2 else None, "diverges soonest with k=2"),
        (lambda s, k: 1 if k == 3 and s < 3 else None, "may diverge sooner as k rises"),
        (lambda s, k: 40 + (s * k) % 5, "no clear difference comes of idle or k"),
    ],
)
def test_the_headline_says_which_setting_matters_and_which_way(made_study, onset, headline):
    plan = [{"idle": idle, "k": k} for idle in (0, 1) for k in (3, 1, 2)]
    lines = study_verdicts(made_study(plan, lambda _, seed, idle, k: onset(seed, k)))
    assert headline in lines[0]
    assert "no clear difference comes of idle" in " ".join(lines)


def test_a_median_of_some_cells_does_not_stand_for_all(made_study):
    study = made_study([{"k": k} for k in range(4)], lambda _, seed, k: 57 if k == 3 else None)
    assert "is frame 57 in 1 of 4 cells, and is not reached in the rest" in study_verdicts(study)[1]


def test_no_tracker_is_said_to_follow_an_oracle_that_was_lost(made_run):
    run = made_run({"a": np.zeros(90), "oracle": np.tile([0, 0, np.nan], 30)})
    ours, oracles = verdicts(run, scores(run))
    assert ours.startswith("a follows the tag to the end")
    assert "is lost in 30 frames" in oracles


def test_short_times_keep_their_digits(made_run):
    assert moment(made_run({"a": np.zeros(9)}, fps=10_000), 6) == "frame 6 (0.00060 s)"
