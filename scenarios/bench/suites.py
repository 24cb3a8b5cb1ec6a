"""Ready scenarios that are benchmarked together, under one name."""

SUITES = {
    "nose": (
        "aircraft", "blur", "clouds", "clutter", "decoy", "exposure", "foreshortening",
        "motion-blur", "noise", "occlusion", "out-of-view", "plain", "reticle", "rotation",
        "shake", "shimmer", "zoom",
    ),
}  # fmt: skip
