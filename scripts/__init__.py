"""Tools for developing Hushroom: benchmarks, tuning and fuzzing. They are not installed."""
