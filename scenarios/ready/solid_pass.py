"""A solid airliner flies past a camera on the ground, and shows new sides."""

from testbed import Background, Scenario, Target

scenario = Scenario(
    target=Target(model="airliner", flight="pass", closest=8, elevation=25),
    background=Background(clouds=4),
)
