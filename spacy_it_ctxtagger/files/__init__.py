"""Open files to read and to write."""
