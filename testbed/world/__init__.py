"""Synthetic targets with exact sub-pixel truth."""

from testbed.world.scene import Scene

__all__ = ["Scene"]
