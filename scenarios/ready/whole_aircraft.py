"""The turn of `aircraft`, with a region that covers the whole aircraft."""

from scenarios.catalogue import load

scenario = load("aircraft").with_settings(
    {
        "target.tag": "centre",
        "rbf.region": 192,
        "rbf.search": 260,
        "rbf.radius": 3,
        "rbf.counterexamples": 0,
        "oracle.region": 192,
        "oracle.search": 260,
        "oracle.radius": 3,
    }
)
