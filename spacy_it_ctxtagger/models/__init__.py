"""Thinc layers, registered architectures and the fast inference path."""
