"""What a user may change in the anchored tracker."""

from dataclasses import dataclass

from rbfcore.setting import check_range, setting


@dataclass(frozen=True)
class AnchoredSettings:
    radius: float = setting(
        54.0, "of a neuron's patch for a usual nose, px; it grows with the figure"
    )
    capacity: int = setting(32, "learned neurons kept at most")
    learn_above: float = setting(0.16, "the misfit, 0 to 1, at which a view is new")
    tolerance: float = setting(1.0, "raise it to hold on longer before the tag is lost")

    def __post_init__(self) -> None:
        check_range("radius", self.radius, 12, 400)
        check_range("capacity", self.capacity, 1, 1000)
        check_range("learn_above", self.learn_above, 0, 1)
        check_range("tolerance", self.tolerance, 0.1, 10)
