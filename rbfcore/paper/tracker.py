"""The paper's automatic tracker, and the oracle that it is held against."""

import math

from rbfcore.errors import InputError
from rbfcore.paper.network import Network
from rbfcore.paper.settings import NetworkSettings, OracleSettings, RbfSettings
from rbfcore.tracker import Estimate, Image, NetworkTracker, Neuron, Point
from rbfcore.window import as_image, check_features, check_mark, is_inside


class _ProfileTracker(NetworkTracker):
    def __init__(self, settings: NetworkSettings) -> None:
        self._taught = Network(settings)
        self._network = self._taught
        self._position: Point | None = None
        self._frame = 0
        self._first_radius = 0.0

    def teach(self, image: Image, point: Point, frame: int) -> None:
        image = as_image(image)
        check_mark(image, point)
        radius = self._taught.initial_radius(image, point)
        self._taught.commit(image, point, frame, radius, marked=True)

    def start(self, image: Image, point: Point, frame: int = 0, time: float | None = None) -> None:
        image = as_image(image)
        check_mark(image, point)
        check_features(image, point, frame, self._taught.settings.region)
        point = (float(point[0]), float(point[1]))
        self._network = self._taught.copy()
        self._first_radius = self._network.initial_radius(image, point)
        if not math.isfinite(self._first_radius):
            raise InputError("this tracker cannot start where the picture holds NaN or infinity")
        if all(neuron.frame != frame for neuron in self._network.neurons):
            self._network.commit(image, point, frame, self._first_radius, marked=True)
        self._position, self._frame = point, frame

    def update(
        self, image: Image, frame: int | None = None, time: float | None = None
    ) -> Estimate | None:
        if self._position is None:
            raise InputError("call start(image, (x, y)) before update(image)")
        image = as_image(image)
        if len(image.shape) != 2:
            check_mark(image, self._position)
        self._frame = self._frame + 1 if frame is None else frame
        found = self._network.locate(image, self._position, self._frame)
        if found is None or not is_inside(image.shape, *found[0]):
            return None
        self._position, results = found
        self._learn(image, self._position, results)
        return Estimate(*self._position)

    def _learn(self, image: Image, point: Point, results: int) -> None:
        """Called with each answer, and the number of results behind it."""

    @property
    def neurons(self) -> list[Neuron]:
        return self._network.neurons

    @property
    def size(self) -> int:
        return len(self._network)


class Oracle(_ProfileTracker):
    """A network of expert neurons, one for each mark it is taught. It never learns."""

    def __init__(self, settings: OracleSettings = OracleSettings()) -> None:
        super().__init__(settings)


class RbfTracker(_ProfileTracker):
    """Starts from one mark, and commits a neuron at its own answer when results grow few."""

    def __init__(self, settings: RbfSettings = RbfSettings()) -> None:
        super().__init__(settings)
        self._settings = settings

    def _learn(self, image: Image, point: Point, results: int) -> None:
        if results < self._settings.learn_below and self.size < self._settings.capacity:
            place = self.birthplace(point, self._frame)
            self._network.commit(image, place, self._frame, self._first_radius, marked=False)

    def birthplace(self, answer: Point, frame: int) -> Point:
        """Where a new neuron goes: at the tracker's own answer, with whatever error that has."""
        return answer
