"""Solid objects: their meshes, and how they are drawn. A scene of flat sprites never loads them."""
