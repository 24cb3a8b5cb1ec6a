"""A tracker that does not drift: it holds a figure, and pins the tag with anchored patches."""

from rbfcore.anchored.settings import AnchoredSettings
from rbfcore.anchored.tracker import AnchoredTracker

__all__ = ["AnchoredSettings", "AnchoredTracker"]
