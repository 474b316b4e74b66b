"""Finds the certificates that `kernel/algebra/certificates.py` checks.

problem.py     a goal as clauses over comparisons of polynomials, and the way back to a certificate
clauses.py     unit propagation, and learning from conflicts
simplex.py     exact linear programming, whose conflicts are Farkas combinations
linear.py      the two together, with each monomial an unknown of its own
products.py    products and squares, added where the values of the monomials break them
finder.py      one goal
leaves.py      a finished proof, whose steps on z3's word are replaced
"""
