"""Shi, "Lecture 12: Learning Theory" (2014). The topics are imported in reading order."""

# isort: skip_file
from .notation import book
from . import one_hypothesis, counting  # noqa: F401
from . import growth, dimension, linear, plane  # noqa: F401
from . import sauer, noise, vc_bound, kernels, margin_dimension, capacity_lessons  # noqa: F401
from . import one_function, properties, contraction, differences, rademacher_bound, massart  # noqa: F401
from . import unit_ball, margin_bound, fitted_margin  # noqa: F401
from . import gibbs, average, single, rademacher_lessons, pac_bayes_lessons  # noqa: F401

__all__ = ["book"]
