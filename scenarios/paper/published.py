"""The paper's own numbers. Errors are the mean, the standard deviation and the maximum, in px."""

TABLE_1 = {1: (2.7, 2.2, 14), 4: (2.9, 1.3, 9), 7: (2.5, 1.2, 8), 19: (2.7, 1.3, 8)}
CONTINUOUS = {1: False, 4: False, 7: True, 19: True}
TABLE_2 = {
    "average": (2.3, 1.3, 8),
    "median": (2.9, 1.4, 9),
    "radius": (2.5, 1.2, 7),  # the 1.2 is from the conclusion
    "youth": (2.4, 1.3, 8),
}
TABLE_3 = {0: (2.6, 2.2, 13), 1: (3.5, 2.0, 14), 2: (3.1, 1.9, 13), 3: (3.1, 1.9, 13)}

# Figure 4, as its text describes it.
FRAMES = 300
AGREES_UNTIL = 200
LATER_FRAME, LATER_DIVERGENCE = 250, 4.0
