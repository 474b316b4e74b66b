"""Honorio and Jaakkola (2014). The topics are imported in reading order."""

# ruff: noqa: F401, I001
from .notation import book
from . import preliminaries
from . import chebyshev
from . import minimax
from . import three_points
from . import sub_gaussian
from . import chernoff
from . import lambert
from . import remarks
from . import gibbs
from . import bayes
from . import estimates
from . import chi_squared
from . import shares
from . import theorem_9
from . import dimension
from . import gibbs_chernoff
from . import ellipsoid
from . import squares
from . import squared_margin
from . import kl
from . import theorem_14
from . import appendix_a
from . import appendix_b
from . import appendix_b_chain
from . import findings
from . import teaching

__all__ = ["book"]
