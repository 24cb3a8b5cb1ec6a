"""Why a run diverged."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from reports.terminal.screen import plain
from reports.terminal.table import FittedTable
from reports.trend_words import trend_sentences
from reports.words import count, onset_text, pixels, subtitle, verdict
from testbed.experiments.explain import NOTABLE_EFFECT, Diagnosis, Explanation, Replay
from testbed.measures.changes import REACH, Change
from testbed.measures.lineage import Birth, Lineage

_MOST_NEURONS = 24  # rows; --json has them all
_MOST_IN_LINE = 8
_MOST_PAIRS = 3
_EFFECT = (
    "Effect is the mean of two shares: of the diverged frames won back, and of the error removed. "
    "+100% is a full cure, 0% no change, and below 0% the replay is worse."
)


def explanation_report(explanation: Explanation) -> RenderableType:
    run = explanation.run
    parts: list[RenderableType] = []
    for name, diagnosis in explanation.trackers.items():
        parts += (plain(line, "bold") for line in trend_sentences({name: diagnosis.score}))
        parts.append(plain(verdict(run, name, diagnosis.score), "bold"))
        if diagnosis.causes:
            parts += _causes(diagnosis)
        if diagnosis.changes:
            parts += _changes(diagnosis.changes)
        if diagnosis.true_births:
            parts += ["", plain(_true_births(diagnosis))]
        if diagnosis.lineage:
            parts += _neurons(diagnosis.lineage, diagnosis.onset.frame)
        parts.append("")
    return Group(*parts, plain(subtitle(run), "dim"))


def _causes(diagnosis: Diagnosis) -> Iterator[RenderableType]:
    first, pairs = diagnosis.causes[0], diagnosis.pairs[:_MOST_PAIRS]
    onset = "drift onset" if diagnosis.by_drift else "onset"

    def moved(replay: Replay) -> str:
        frame = replay.onset.frame
        return f"no {onset}" if frame is None else f"the {onset} at {frame}"

    if first.effect < NOTABLE_EFFECT:
        sentences = ["No single cause accounts for it."]
    else:
        sentences = [
            f"The main cause is {first.cause}: the same seed without it has {moved(first)}."
        ]
    if pairs:
        sentences.append(f"Without both {pairs[0].cause}, it has {moved(pairs[0])}.")
    yield plain(" ".join(sentences), "bold")
    rows = [["(as it ran)", onset_text(diagnosis.onset), pixels(diagnosis.score.capped), ""]]
    rows += [
        [each.cause, onset_text(each.onset), pixels(each.error), f"{each.effect:+z.0%}"]
        for each in (*diagnosis.causes, *pairs)
    ]
    yield ""
    yield FittedTable(["replayed without", onset, "capped error, px", "effect"], rows)
    yield plain(_EFFECT, "dim")


def _changes(changes: list[Change]) -> Iterator[RenderableType]:
    notable = ", ".join(each.measure for each in changes if each.notable)
    yield ""
    if notable:
        yield plain(f"What changed around the onset: {notable}.", "bold")
    else:
        yield plain("Nothing that was measured changed clearly around the onset.", "bold")
    if earlier := ", ".join(e.measure for e in changes if e.since_mark and not e.notable):
        yield plain(f"What had changed earlier: {earlier}.")
    if notable or earlier:
        yield plain("That is evidence, and not proof: a recording can't be replayed without it.")
    rows = (
        [each.measure, each.unit, pixels(each.before), pixels(each.around), "◀" * each.notable]
        for each in changes
    )
    yield FittedTable(["measure", "", "before", f"within {REACH} frames", ""], rows, 2)


def _true_births(diagnosis: Diagnosis) -> str:
    replay, before = diagnosis.true_births, diagnosis.score.capped
    assert replay
    assert before
    saved = max(1 - (replay.error or 0) / before, 0)
    return (
        f"Labelled replay, with new neurons put on the true tag: onset {onset_text(replay.onset)}, "
        f"error {pixels(replay.error)} px against {pixels(before)}. "
        f"Misplaced learning accounts for {saved:.0%} of the error."
    )


def _neurons(found: Lineage, onset: int | None) -> Iterator[RenderableType]:
    learned = [birth for birth in found.births if not birth.marked]
    if not learned:
        yield "It learned no neuron, so none can have been misplaced."
        return
    yield ""
    if found.first_erroneous is None:
        untold = sum(birth.error is None for birth in learned)
        rest = f"; {untold} fell on frames with no mark to judge by" if untold else ""
        yield f"No neuron was seen to be born over {found.erroneous_above:g} px from the tag{rest}."
    else:
        first = found.births[found.first_erroneous]
        family = (
            f"It and its {count(len(found.descendants), 'descendant')}"
            if found.descendants
            else "It"
        )
        yield (
            f"The first erroneous neuron is #{first.number}, born {pixels(first.error)} px from "
            f"the tag at frame {first.frame}. {family} cast {found.tainted_votes:.0%} of the votes."
        )
        if onset is not None and onset < first.frame:
            yield (
                f"The onset, at frame {onset}, came before that: the match itself slid off the "
                "tag, and learning only kept the error."
            )
        steps = [f"#{n} {pixels(found.births[n].error)}" for n in found.main_line]
        if len(steps) > _MOST_IN_LINE:
            steps[_MOST_IN_LINE - 2 : -1] = ["…"]
        if len(steps) > 1:
            yield f"Error at birth, parent to child, px: {' → '.join(steps)}"
    start = max((found.first_erroneous or 0) - _MOST_NEURONS // 2, 0)
    shown = found.births[start : start + _MOST_NEURONS]
    yield ""
    yield FittedTable(
        ["neuron", "born", "off by, px", "inherited", "votes", "placed by"],
        (_birth_row(birth, found) for birth in shown),
    )
    if len(shown) < len(found.births):
        yield plain(f"{len(shown)} of {len(found.births)} neurons; --json has them all", "dim")


def _birth_row(birth: Birth, found: Lineage) -> list[object]:
    parents = sorted(birth.parents.items(), key=lambda parent: -parent[1])[:3]
    placed_by = ", ".join(f"#{number} {share:.0%}" for number, share in parents)
    is_first = birth.number == found.first_erroneous
    return [
        plain(f"#{birth.number} ◀", "bold red") if is_first else f"#{birth.number}",
        birth.frame,
        pixels(birth.error),
        pixels(birth.inherited),
        f"{birth.vote_share:.0%}",
        "a mark" if birth.marked else placed_by,
    ]
