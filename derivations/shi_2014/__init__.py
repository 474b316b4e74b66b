"""Shi, "Lecture 12: Learning Theory" (2014). The topics are imported in reading order."""

# isort: skip_file
from .notation import book
from . import counting, growth, dimension, linear, plane, kernels, margin_dimension, sauer, vc_bound  # noqa: F401
from . import gibbs, average, single  # noqa: F401
from . import capacity_lessons  # noqa: F401

__all__ = ["book"]
