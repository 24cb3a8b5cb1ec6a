"""TIFF stacks: their pages, what their descriptions say of them, and the frames chosen."""
