"""Arrays, hashes and vector arithmetic for code that Numba compiles."""
