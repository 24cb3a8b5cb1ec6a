"""Limits and baselines that a tracker is held to."""
