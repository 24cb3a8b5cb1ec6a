"""The sections of a scenario. Angles are degrees clockwise on screen, and lengths pixels."""
