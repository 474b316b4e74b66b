"""Shi, "Lecture 12: Learning Theory" (2014). The topics are imported in reading order."""

# isort: skip_file
from .notation import book
from . import one_hypothesis, counting  # noqa: F401
from . import growth, dimension, linear, plane, kernels, margin_dimension  # noqa: F401
from . import sauer, noise, vc_bound, capacity_lessons  # noqa: F401
from . import gibbs, average, single  # noqa: F401

__all__ = ["book"]
