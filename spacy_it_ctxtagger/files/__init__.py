"""Find and open files, and read tables."""
