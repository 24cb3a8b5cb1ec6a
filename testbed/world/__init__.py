"""Synthetic targets with exact sub-pixel truth, and the camera that records them."""

from testbed.world.filming import FilmedScene, open_scene
from testbed.world.scene import Scene

__all__ = ["FilmedScene", "Scene", "open_scene"]
