"""Synthetic targets with exact sub-pixel truth, and the camera that records them."""

import lazy_loader

# The stub beside this file lists the names. Each loads when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
