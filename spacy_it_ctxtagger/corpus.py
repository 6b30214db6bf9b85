"""Tag whole files from Python."""

from .jobs.job import Job

__all__ = ["Job"]
