"""Pixels in, position out: `tracker.start(image, (x, y))`, then `tracker.update(image)`."""

import lazy_loader

# The stub beside this file lists the names. Each loads when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
