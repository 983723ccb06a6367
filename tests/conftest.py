import os

# As the referee does for bots. On a busy machine, numpy's threads only slow it down.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
