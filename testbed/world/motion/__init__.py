"""How everything in a scene moves. Each quantity is a function of time and the seed alone.

The world's axes are right, away and up, from the camera. The camera's are right, down and away.
"""
