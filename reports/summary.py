"""Results as JSON objects, for other programs."""

import math
from dataclasses import asdict
from typing import Any

from reports.events import event_before, events_summary
from reports.hunt_words import failure_sentence
from reports.results import Result
from reports.tracks import track_summary
from reports.words import verdicts
from testbed.experiments.explain import Explanation, Replay
from testbed.experiments.findings import Evidence, Findings
from testbed.experiments.hunting import Hunt
from testbed.experiments.studies import BreakingPoints, Study
from testbed.experiments.studies.influence import influences
from testbed.experiments.studies.results import Summary
from testbed.measures.error import Score, oracle_failure, scores
from testbed.measures.judging import judged_by_drift
from testbed.measures.statistics import Interval, Survival
from testbed.model.run import Run
from testbed.trackers.registry import ORACLE, without_oracle


def run_summary(run: Run) -> dict[str, Any]:
    found = scores(run)
    by_drift = judged_by_drift(run, without_oracle(found)[0])
    return {
        "version": 1,
        "scenario": run.scenario.name,
        "seed": run.seed,
        "frames": len(run.frames),
        "verdicts": verdicts(run, found),
        "judged_by": "drift_onset" if by_drift else "onset",
        "notes": run.notes,
        "oracle_failed_at": oracle_failure(run) if ORACLE in run.tracks else None,
        "events": events_summary(run),
        "trackers": {name: _tracker_in_run(run, score) for name, score in found.items()},
    }


def _tracker_in_run(run: Run, score: Score) -> dict[str, Any]:
    """With events, it has the place in `events` of the last before each onset."""
    onsets = {"onset_event": score.onset, "drift_onset_event": score.drift_onset}
    before = {key: event_before(run, onset.frame) for key, onset in onsets.items()}
    return score.as_json() | (before if run.events else {})


def interval_summary(interval: Interval | None) -> dict[str, float | None] | None:
    return interval._asdict() if interval else None


def study_summary(study: Study) -> dict[str, Any]:
    cells = [
        {
            "settings": cell.values,
            "trackers": {
                name: _tracker_in_cell(study.summary(cell, name)) for name in study.trackers
            },
            "comparisons": [
                vars(pair) | {"difference": interval_summary(pair.difference)}
                for pair in study.comparisons(cell)
            ],
        }
        for cell in study.cells
    ]
    return {
        "version": 1,
        "scenario": study.scenario.name,
        "seeds": study.seeds,
        "judged_by": study.judged_by,
        "oracle_drifts": any(cell.oracle_drifts for cell in study.cells),
        "missing_rows": study.missing,
        "file": study.file,
        "influences": {n: list(map(vars, influences(study, n))) for n in study.contestants},
        "cells": cells,
        "failures": [
            {"settings": cell.values, "seed": r.seed, "tracker": r.tracker, "failure": r.failure}
            for cell in study.cells
            for r in cell.rows
            if r.failure
        ],
    }


def breaking_summary(found: BreakingPoints) -> dict[str, Any]:
    points = {
        name: vars(point) | {"value": interval_summary(point.value)}
        for name, point in found.points.items()
    }
    return study_summary(found.study) | {
        "setting": found.key,
        "breaking_points": points,
        "finished": found.finished,
    }


def _tracker_in_cell(summary: Summary) -> dict[str, Any]:
    return {
        "runs": summary.runs,
        "failed": summary.failed,
        "too_few_marks": summary.untold,
        "capped_error": interval_summary(summary.error),
        "diverged": interval_summary(summary.diverged),
        "latency": interval_summary(summary.latency),
        "pointing": interval_summary(summary.pointing),
        "in_view": interval_summary(summary.in_view),
        "median_onset": _median(summary.survival),
        "survival": _curve(summary.survival),
        "bent": interval_summary(summary.bent),
        "median_knee": _median(summary.knees),
        "knee_survival": _curve(summary.knees),
        "rate_before": summary.rate_before,
        "rate_after": summary.rate_after,
    }


def _median(curve: Survival) -> dict[str, int | None]:
    return {"value": curve.median, "low": curve.median_low, "high": curve.median_high}


def _curve(curve: Survival) -> dict[str, list[float]]:
    return {"frames": curve.frames.astype(int).tolist(), "share": curve.share.tolist()}


def explanation_summary(explanation: Explanation) -> dict[str, Any]:
    def replay(each: Replay) -> dict[str, Any]:
        return vars(each) | {"onset": each.onset.frame}

    summary = run_summary(explanation.run)
    for name, found in explanation.trackers.items():
        summary["trackers"][name] |= {
            "judged_by": "drift_onset" if found.by_drift else "onset",
            "causes": [replay(each) for each in found.causes],
            "pairs": [replay(each) for each in found.pairs],
            "changes": [vars(each) | {"notable": each.notable} for each in found.changes],
            "true_births": replay(found.true_births) if found.true_births else None,
            "lineage": asdict(found.lineage) if found.lineage else None,
        }
    return summary


def hunt_summary(hunt: Hunt) -> dict[str, Any]:
    failures = [
        {name: value for name, value in vars(each).items() if name != "run"}
        | {"sentence": failure_sentence(hunt, each)}
        for each in hunt.failures
    ]
    return {
        "version": 1,
        "scenario": hunt.scenario.name,
        "tracker": hunt.tracker,
        "seed": hunt.seed,
        "limits": hunt.limits.model_dump(exclude_defaults=True),
        "runs": hunt.runs,
        "explored": hunt.explored,
        "unchanged": hunt.unchanged,
        "not_judged": len(hunt.not_judged),
        "failures": failures,
        "unshrunk": hunt.unshrunk,
        "always_fails": hunt.always_fails,
        "coverage": {c.axis.key: {"runs": c.runs, "tried": c.tried} for c in hunt.coverage},
        "pairs": hunt.pairs,
        "nearest": hunt.nearest and vars(hunt.nearest),
        "file": hunt.file,
    }


def findings_summary(findings: Findings) -> dict[str, Any]:
    def evidence(each: Evidence) -> dict[str, Any]:
        needs = {"above": _finite(each.low), "below": _finite(each.high)}
        measured = interval_summary(each.measured)
        judged = {"needs": needs, "holds": each.holds, "tied": each.tied}
        return {"figure": each.figure, "measured": measured} | judged

    claims = [
        {
            "claim": c.text,
            "verdict": c.verdict,
            "evidence": list(map(evidence, c.evidence)),
            "note": c.note,
            "holds_at": c.holds_at,
            "by_radius": {
                radius: {"verdict": each.verdict, "evidence": list(map(evidence, each.evidence))}
                for radius, each in c.by_radius.items()
            },
        }
        for c in findings.claims
    ]
    tables = [
        {"title": s.title, "rows": [dict(zip(s.headings, row, strict=True)) for row in s.rows]}
        for s in findings.sheets
    ]
    figures: list[dict[str, Any]] = [
        {"title": each.title, "frames": each.frames.tolist()}
        | {
            name: {
                who: [list(map(_finite, p)) for p in xy.tolist()] for who, xy in vars(path).items()
            }
            for name, path in each.targets.items()
        }
        for each in findings.trajectories
    ]
    figures += [
        {"title": chart.title, "frames": chart.frames.tolist(), "published": chart.published}
        | {label: list(map(_finite, curve.tolist())) for label, curve in chart.curves.items()}
        for chart in findings.charts
    ]
    return {
        "version": 1,
        "notes": findings.notes,
        "claims": claims,
        "tables": tables,
        "figures": figures,
    } | {name: value for name in ("radius", "results") if (value := getattr(findings, name))}


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def summary(result: Result) -> dict[str, Any]:
    match result:
        case Run():
            return run_summary(result) if result.has_reference else track_summary(result)
        case Study():
            return study_summary(result)
        case BreakingPoints():
            return breaking_summary(result)
        case Explanation():
            return explanation_summary(result)
        case Hunt():
            return hunt_summary(result)
        case Findings():
            return findings_summary(result)
