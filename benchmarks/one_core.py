"""Import this first, to hold every numerical library to one thread."""

import os

for name in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA"):
    os.environ[f"{name}_NUM_THREADS"] = "1"
