"""The `ctxtagger` command."""
