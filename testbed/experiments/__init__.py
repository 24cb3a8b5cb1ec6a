"""Many runs, or replays of one: studies, explanations, the benchmark and regression tests."""
