"""Scores against a treebank, and their reports."""
