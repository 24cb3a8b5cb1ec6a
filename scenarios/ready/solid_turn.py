"""A solid fighter in a banked turn, with glints."""

from testbed import Background, Scenario, Target

scenario = Scenario(
    target=Target(model="fighter", flight="pass", turn_rate=6, glint=2),
    background=Background(clouds=8),
)
