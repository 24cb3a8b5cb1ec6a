"""Ranks trackers on corpora of scenes and clips, and compares the ranks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean

from reports.words import count
from scenarios.bench.records import Record
from testbed.experiments.findings import Findings, Sheet
from testbed.trackers.registry import PEERS

Row = list[str | float | None]

_HOLDING = {
    "held, %": "held",
    "lost, %": "lost",
    "wrong, %": "wrong",
    "confidently wrong, %": "confidently_wrong",
    "µs a frame": "microseconds",
}
_PRECISION = {
    "capped error, px": "capped",
    "δ average": "delta_average",
    "lost if hidden": "lost_if_hidden",
    "within 2u": "within_2u",
}
_KEY = (
    "δ average is at the picture's own resolution. The next two columns are the shares of hidden "
    "frames called lost, and of answers within twice their stated uncertainty."
)
_SCENES_SHOWN = 20
_FAILURES_SHOWN = 10
_FEWEST_TO_CORRELATE = 3


@dataclass(frozen=True)
class Group:
    """Records that make one table."""

    name: str
    records: list[Record]

    @property
    def trackers(self) -> list[str]:
        """Those with a record of every scene and seed. The others' means would not compare."""
        places = len({record.place for record in self.records})
        by_tracker = _by(self.records, lambda record: record.tracker)
        return [name for name, records in by_tracker.items() if len(records) == places]

    @property
    def is_synthetic(self) -> bool:
        return all(record.seed is not None for record in self.records)

    @property
    def is_boxed(self) -> bool:
        return any(record.boxed for record in self.records)

    def means(self, figure: str) -> dict[str, float | None]:
        """By tracker. Every run counts alike, however many frames it has."""
        by_tracker = _by(self.records, lambda record: record.tracker)
        return {
            name: _mean(getattr(record, figure) for record in by_tracker[name])
            for name in self.trackers
        }

    def part(self, set_aside: bool) -> Group:
        records = [record for record in self.records if record.set_aside == set_aside]
        return Group(f"{self.name}, {'set aside' if set_aside else 'the rest'}", records)

    def with_parts(self) -> list[Group]:
        parts = [self.part(False), self.part(True)]
        return [self, *parts] if all(part.records for part in parts) else [self]


def findings(records: list[Record]) -> Findings:
    corpora = [Group(*each) for each in _by(records, lambda record: record.corpus).items()]
    notes = [line for corpus in corpora for line in _verdict(corpus)]
    sheets = [sheet for corpus in corpora for sheet in _sheets(corpus)]
    if (agreement := _agreement(corpora)).rows:
        sheets.append(agreement)
    notes += _failures(records)
    notes += [_KEY] * (not all(corpus.is_boxed for corpus in corpora))
    return Findings(notes, sheets, results=[record.model_dump() for record in records])


def _verdict(corpus: Group) -> Iterator[str]:
    records = corpus.records
    scenes = len({record.scene for record in records})
    runs = count(len({record.place for record in records}), "run")
    size = f"{runs} of {count(scenes, 'scene')}" if corpus.is_synthetic else count(scenes, "clip")
    conditions = "; ".join(dict.fromkeys(record.conditions for record in records))
    held, capped = (_known(corpus.means(figure)) for figure in ("held", "capped"))
    best = []
    if held:
        most = [name for name, share in held.items() if share == max(held.values())]
        who = f"{most[0]} holds" if len(most) == 1 else f"{len(most)} trackers hold"
        best.append(f"{who} the most, {held[most[0]]:.1%} of frames")
    if capped and not corpus.is_boxed:
        best.append(f"{min(capped, key=capped.__getitem__)} has the least capped error")
    yield f"{corpus.name} ({size}, {conditions}): {', and '.join(best) or 'no figures'}."
    if partial := sorted({record.tracker for record in records} - set(corpus.trackers)):
        yield f"Left out, with results on only part of {corpus.name}: {', '.join(partial)}."


def _failures(records: list[Record]) -> Iterator[str]:
    failed = [record for record in records if record.failure]
    for each in failed[:_FAILURES_SHOWN]:
        where = each.scene if each.seed is None else f"{each.scene}, seed {each.seed}"
        yield f"{each.tracker} is counted as lost on {where}: {each.failure}"
    if more := len(failed[_FAILURES_SHOWN:]):
        yield f"--json has {count(more, 'more failure')}."


def _sheets(corpus: Group) -> Iterator[Sheet]:
    for group in corpus.with_parts():
        yield _ranking(group, "holding", _HOLDING, highest_first=True)
    if not corpus.is_boxed:
        for group in corpus.with_parts():
            yield _ranking(group, "precision", _PRECISION, highest_first=False)
    yield _by_scene(corpus)


def _ranking(group: Group, title: str, figures: Mapping[str, str], highest_first: bool) -> Sheet:
    """In the order of the first figure."""
    columns = [_column(group, heading, figure) for heading, figure in figures.items()]
    ranked = sorted(group.trackers, key=lambda name: columns[0][name] or 0, reverse=highest_first)
    rows: list[Row] = [[name, *(column[name] for column in columns)] for name in ranked]
    return Sheet(f"{group.name}: {title}", ["tracker", *figures], rows)


def _column(group: Group, heading: str, figure: str) -> dict[str, float | None]:
    unit = 100 if heading.endswith("%") else 1
    return {name: mean and mean * unit for name, mean in group.means(figure).items()}


def _by_scene(corpus: Group) -> Sheet:
    """It never shows a clip that is set aside, so that nobody is led to tune for one."""
    heading, figure = next(iter((_HOLDING if corpus.is_boxed else _PRECISION).items()))
    sign = -1 if corpus.is_boxed else 1
    ours = [name for name in corpus.trackers if name not in PEERS]
    peers = [name for name in corpus.trackers if name in PEERS]
    rows: list[Row] = []
    badness = {}
    for scene, records in _by(corpus.part(False).records, lambda record: record.scene).items():
        found = _column(Group(scene, records), heading, figure)
        cost = {name: sign * (value or 0) for name, value in found.items()}
        best = min(peers, key=cost.__getitem__, default=None)
        rows.append([scene, *map(found.get, ours), *([found[best], best] if best else [])])
        badness[scene] = sum(cost[name] for name in ours or peers)
    title = f"{corpus.name}: {heading}"
    if len(rows) > _SCENES_SHOWN:
        rows = sorted(rows, key=lambda row: -badness[str(row[0])])[:_SCENES_SHOWN]
        title += f", on the {_SCENES_SHOWN} hardest"
    return Sheet(title, ["scene", *ours, *(["best peer", "which"] if peers else [])], rows)


def _agreement(corpora: list[Group]) -> Sheet:
    """How well each corpus of scenes foretells the trackers' ranks on the clips."""
    recorded = [corpus for corpus in corpora if not corpus.is_synthetic]
    groups = [group for corpus in recorded for group in corpus.with_parts()]
    if len(recorded) > 1:
        name = " with ".join(corpus.name for corpus in recorded)
        groups.insert(0, Group(name, [record for each in recorded for record in each.records]))
    rows: list[Row] = [
        [f"{scenes.name} against {clips.name}", *_rank_correlation(scenes, clips)]
        for scenes in corpora
        if scenes.is_synthetic
        for clips in groups
    ]
    return Sheet("Rank correlation of held share", ["corpora", "trackers", "Spearman's rho"], rows)


def _rank_correlation(one: Group, other: Group) -> tuple[int, float | None]:
    from scipy.stats import spearmanr

    held = [_known(group.means("held")) for group in (one, other)]
    names = [name for name in held[0] if name in held[1]]
    shares = [[each[name] for name in names] for each in held]
    if len(names) < _FEWEST_TO_CORRELATE or any(len(set(each)) == 1 for each in shares):
        return len(names), None
    return len(names), float(spearmanr(*shares).statistic)


def _by(records: Iterable[Record], key: Callable[[Record], str]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return groups


def _known(figures: Mapping[str, float | None]) -> dict[str, float]:
    return {name: value for name, value in figures.items() if value is not None}


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
