"""Layers of the classic architectures."""
