"""The paper's RBF network: prototypes with radii, which counterexamples cut down."""

import math
from copy import copy
from dataclasses import replace

import numpy as np

from rbfcore.paper import coordinates
from rbfcore.paper.scan import bin_edges, profiles, scan
from rbfcore.paper.settings import METHODS, NetworkSettings
from rbfcore.tracker import Image, Neuron, Point
from rbfcore.window import corner, read_window

_QUADRANTS = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])
_COMPASS = np.array([(math.cos(a), math.sin(a)) for a in np.arange(8) * math.pi / 4])


class Network:
    def __init__(self, settings: NetworkSettings) -> None:
        self.settings = settings
        self._edges = bin_edges(settings.region)
        self._method = METHODS.index(settings.method)
        self._records: list[Neuron] = []
        self.prototypes = np.empty((0, 2 * len(self._edges) - 2), np.float32)
        self.radii = np.empty(0, np.float32)
        self._min_radii = np.empty(0, np.float32)
        # From a region's corner to the tag, so that a fractional mark stays fractional.
        self._offsets = np.empty((0, 2))
        self._births = np.empty(0, np.int64)
        self._votes = np.empty(0)
        self._shares = np.empty(0)

    def __len__(self) -> int:
        return len(self._records)

    def copy(self) -> Network:
        """One that learns and votes apart. The other arrays are replaced, and never changed."""
        twin = copy(self)
        twin._records, twin._votes = self._records.copy(), self._votes.copy()
        twin._shares = self._shares.copy()
        return twin

    @property
    def neurons(self) -> list[Neuron]:
        votes = self._votes.tolist()
        return [replace(n, votes=v) for n, v in zip(self._records, votes, strict=True)]

    def initial_radius(self, image: Image, point: Point) -> float:
        """The mean distance from the profile at a point to those `radius` pixels from it."""
        reach = self.settings.radius
        steps = (_COMPASS * max(reach, 1)).round().astype(np.int64)
        centre, *around = self._profiles(image, point, np.vstack([(0, 0), steps]))
        # Whole-pixel steps miss the wanted length a little, so scale each distance to it.
        return float(np.mean(np.abs(around - centre).sum(axis=1) * reach / np.hypot(*steps.T)))

    def commit(self, image: Image, point: Point, frame: int, radius: float, marked: bool) -> None:
        """Add a neuron and its counterexamples. The last answer's voters are its parents."""
        settings = self.settings
        left, top = corner(point, settings.region)
        patch = read_window(image, left, top, settings.region, settings.region)
        parents = {} if marked else {n: s for n, s in enumerate(self._shares.tolist()) if s}
        self._records.append(Neuron(frame, point[0], point[1], patch, marked, parents))
        steps = np.vstack([(0, 0), _QUADRANTS * settings.counterexamples])
        prototype, *counterexamples = self._profiles(image, point, steps)
        self.prototypes = np.vstack([self.prototypes, prototype])
        self.radii = np.append(self.radii, np.float32(radius))
        self._min_radii = np.append(self._min_radii, np.float32(radius * settings.min_radius))
        self._offsets = np.vstack([self._offsets, (point[0] - left, point[1] - top)])
        self._births = np.append(self._births, frame)
        self._votes = np.append(self._votes, 0.0)
        self._shares = np.zeros(len(self))
        if settings.counterexamples:
            nearest = np.abs(self.prototypes[:, None] - counterexamples).sum(axis=2).min(axis=1)
            self.radii = np.minimum(self.radii, np.maximum(nearest, self._min_radii))

    def locate(self, image: Image, near: Point, frame: int) -> tuple[Point, int] | None:
        """The final coordinate in the search region about `near`, and the number of results."""
        settings = self.settings
        left, top = corner(near, settings.search)
        window = read_window(image, left, top, settings.search, settings.search)
        firings = scan(window, self.prototypes, self.radii, self._edges, settings.raw)
        if not len(firings):
            return None
        x, y = coordinates.weighted_mean(
            firings, self._offsets, self.radii, self._births, frame, self._method,
            self._shares, self._votes,
        )  # fmt: skip
        if settings.method == "median":
            x, y = coordinates.median(firings, self._offsets)
        return (left + x, top + y), len(firings)

    def _profiles(self, image: Image, point: Point, steps: np.ndarray) -> np.ndarray:
        """The profiles at whole-pixel steps from a point."""
        margin = int(np.abs(steps).max())
        left, top = corner(point, self.settings.region)
        side = self.settings.region + 2 * margin
        window = read_window(image, left - margin, top - margin, side, side)
        return profiles(window, steps + margin, self._edges, self.settings.raw)
