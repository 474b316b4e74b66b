"""Honorio and Jaakkola (2014), in reading order."""

# isort: off
from .notation import book
from . import preliminaries

__all__ = ["book"]
