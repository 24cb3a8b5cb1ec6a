"""The verdicts on the paper's claims, as sentences and tables."""

import math
from collections import Counter
from typing import get_args

from reports.study_words import percent, with_interval
from reports.tables import Table, table_of
from reports.words import pixels
from testbed.experiments.findings import Claim, Evidence, Findings, Verdict
from testbed.model.digits import decimals

_SIGNS = {True: "yes", False: "no", None: "unsure"}
_SHORT = {"reproduced": "yes", "not reproduced": "no", "inconclusive": "unsure"}


def paper_verdicts(findings: Findings) -> list[str]:
    claims = findings.claims
    tally = Counter(claim.verdict for claim in claims)
    counts = ", ".join(f"{tally[kind]} {kind}" for kind in get_args(Verdict) if tally[kind])
    sentences = [f"Of the paper's {len(claims)} claims: {counts}."]
    failing = [
        (n, claim) for n, claim in enumerate(claims, 1) if findings.radius not in claim.holds_at
    ]
    if elsewhere := [n for n, claim in failing if claim.holds_at]:
        sentences.append(f"Another radius bears out {_claims(elsewhere)}.")
    if nowhere := [n for n, claim in failing if not claim.holds_at]:
        sentences.append(f"No radius that was tried bears out {_claims(nowhere)}.")
    if tally["inconclusive"] > 1:
        sentences.append("More seeds may settle those that are inconclusive.")
    return sentences


def _claims(numbers: list[int]) -> str:
    return f"claim{'s' * (len(numbers) > 1)} {_listed([str(number) for number in numbers])}"


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def radii_table(findings: Findings) -> Table:
    rows = (
        [number, *(_SHORT.get(each.verdict, each.verdict) for each in claim.by_radius.values())]
        for number, claim in enumerate(findings.claims, 1)
    )
    radii = (f"{radius} px" for radius in findings.claims[0].by_radius)
    return table_of(["claim", *radii], rows, title="Whether each claim holds, by initial radius")


def evidence_table(claim: Claim) -> Table:
    rows = (
        [each.figure, _measured(each), _needs(each), _SIGNS[each.holds]] for each in claim.evidence
    )
    where = f"It holds at a radius of {_listed(claim.holds_at)} px." if claim.holds_at else ""
    notes = filter(None, [where, *map(_tie, claim.evidence), claim.note])
    return table_of(["evidence", "95% interval", "needs", "holds"], rows, notes=notes)


def _measured(evidence: Evidence) -> str:
    """With more decimals where two would make the interval look like a point."""
    _, low, high = evidence.measured or (None, None, None)
    if low is None or high is None or high <= low or pixels(low) != pixels(high):
        return with_interval(evidence.measured)
    return with_interval(evidence.measured, lambda value: f"{value:z.{decimals(high - low, 1)}f}")


def _tie(evidence: Evidence) -> str:
    if not evidence.tied:
        return ""
    return (
        f'All {evidence.tied} seeds give the same "{evidence.figure}", so it has no interval. '
        f"It is judged by the share of seeds that give it, {percent(evidence.tied_share)}."
    )


def _needs(evidence: Evidence) -> str:
    if math.isinf(evidence.high):
        return f"> {evidence.low:g}"
    if math.isinf(evidence.low):
        return f"< {evidence.high:g}"
    return f"{evidence.low:g} to {evidence.high:g}"
