"""Terms and statements at a point."""

from fractions import Fraction

from proofbook.kernel.enclosures.enclosure import closed_truth
from proofbook.language.terms import num, substitute
from proofbook.search import constants


def _at(term, point):
    return substitute(term, {x: num(Fraction(value)) for x, value in point.items()})


def enclose(term, point=None, bits=64):
    return constants.enclose(_at(term, point or {}), bits)


def truth(statement, point):
    return closed_truth(_at(statement, point))
