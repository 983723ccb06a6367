"""Tools for developing Hushroom: benchmarks and tuning. They are not installed."""

import os

# Set before numpy loads. On a busy machine, threads make small matrix products 100 times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
