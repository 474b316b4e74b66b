"""A supremum is the least upper bound."""

from proofbook.kernel.facts.table import state
from proofbook.language import sorts as s
from proofbook.language.build import And, Exists, ForAll, Implies, Sup
from proofbook.language.terms import make, var

A = s.space("A")
x, y, c = var("x", A), var("y", A), var("c")
p, f = var("p", s.function(A, s.BOOL)), var("f", s.function(A, s.REAL))
supremum = Sup(f(x), x, p(x))
exists = make("has_sup", *supremum.args)

state("sup_is_upper_bound", "A supremum is an upper bound.", f(y) <= supremum, exists, p(y))
state("sup_has_member", "A set with a supremum is not empty.", Exists(x, p(x)), exists)
state(
    "sup_is_least",
    "A non-empty set with an upper bound has a supremum, which is at most that bound.",
    And(exists, supremum <= c),
    Exists(x, p(x)),
    ForAll(x, Implies(p(x), f(x) <= c)),
)
