"""A point of a moving texture, under a lamp's rolling bands."""

from testbed import Background, Camera, Clock, Scenario, Target

scenario = Scenario(
    target=Target(shape="blob", tag="centre", size=2, contrast=0, speed=0),
    background=Background(photo="gravel", sky=85, photo_contrast=0.7, pan=0),
    camera=Camera(width=320, height=240, blur=2, shake=3, flicker=0.22),
    clock=Clock(frames=60),
)
