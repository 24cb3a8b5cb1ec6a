"""Plays frames to trackers, on one clock."""
