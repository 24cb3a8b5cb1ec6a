"""Ready scenarios that are benchmarked together, under one name."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Suite:
    """A scenario may stand in it several times."""

    scenarios: tuple[str, ...]
    is_sample: bool = False  # no two of its runs then share a seed, and so a path or a background

    def runs(self, seeds: range) -> Iterator[tuple[str, int]]:
        for place, name in enumerate(self.scenarios):
            for seed in seeds:
                yield name, seed * len(self.scenarios) + place if self.is_sample else seed


def _sample(**counts: int) -> Suite:
    names = (name.replace("_", "-") for name, count in counts.items() for _ in range(count))
    return Suite(tuple(names), is_sample=True)


SUITES = {
    "nose": Suite((
        "aircraft", "blur", "clouds", "clutter", "decoy", "exposure", "foreshortening",
        "motion-blur", "noise", "occlusion", "out-of-view", "plain", "reticle", "rotation",
        "shake", "shimmer", "zoom",
    )),
    "solid": Suite(("solid-pass", "solid-turn", "solid-roll", "solid-trees")),
    "troubles": Suite((
        "ball-on-ruler", "ball-on-stripes", "dot-grid", "crowd", "equal-brightness",
        "straight-edge", "interlaced", "rolling-bands", "cut-4k",
    )),
    # About one run for every four real clips of its kind.
    "field": _sample(
        ir_aircraft=2, ir_bird=2, ir_drone=5, ir_helicopter=2,
        far_aircraft=2, far_bird=1, far_drone=3, far_helicopter=2,
        lab_ball=1, lab_tumble=1, lab_animal=1,
    ),
}  # fmt: skip
