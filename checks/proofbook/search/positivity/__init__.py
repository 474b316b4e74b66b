"""Proves that an algebraic expression is not negative, by reducing it to polynomials that plainly are not.

Everything is done on FLINT's polynomials, and only what succeeds is written out, as one certificate.

    signs.py         comparisons with their derivations, and the certificate that they make
    setting.py       the symbols of a goal, what is known of them, and solving an equation for one
    cones.py         cuts the region into cones, on each of which every coefficient is positive
    bases.py         the squares to look for, by degree, symmetry and the cases of equality
    semidefinite.py  finds them with Clarabel, and rounds them to exact rationals
    reduction.py     clears denominators, factors, homogenises, and removes a root or two by taking powers
    radicals.py      the terms that hold roots
    floats.py        points at which a guess is tried before it is worked out
    shares.py        the weights by which the other side is shared among such terms
    tangents.py      bounds many roots at once, as tangent lines, Jensen and Hölder do
    entry.py         from a goal to its proof
"""
