"""The notation of probability, as builders on terms. Every door calls these, so it has one meaning.

A random variable is `X(omega)`, or `X(i, omega)`, on the one space of `background.py`. Independence is a
hypothesis about laws. A conditional mean is an ordinary mean, under the conditional law of the outcome.
"""

from __future__ import annotations

from functools import reduce

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.independence import distribution, family_independence, independence
from proofbook.language.sorts import BOOL, INT, REAL, Sort, SortError
from proofbook.language.terms import Operand, Term, as_term, call, lam, make, var


def random_variable(name: str, *indices: Term, sort: Sort = REAL) -> Term:
    """`X`, or with integer indices the member `X_i` of a family."""
    return var(name, s.function(*[INT for _ in indices], OUTCOME.sort, sort))(*indices, OUTCOME)


def is_random(term: Term) -> bool:
    """Whether the value of `term` depends on the outcome."""
    return OUTCOME in term.free


def mean(value: Operand) -> Term:
    """E[value]."""
    return b.Expect(value, OUTCOME, AMBIENT)


def probability(event: Term) -> Term:
    """P[event]."""
    return b.Prob(event, OUTCOME, AMBIENT)


def variance(value: Operand) -> Term:
    """Var(value)."""
    return make("variance", AMBIENT, lam(OUTCOME, value))


def covariance(left: Operand, right: Operand) -> Term:
    """Cov(left, right), the mean of the product of the two deviations."""
    functions = lam(OUTCOME, left), lam(OUTCOME, right)
    f, g = _parameters(*functions)
    deviations = [h(OUTCOME) - mean(h(OUTCOME)) for h in (f, g)]
    definition = lam(f, lam(g, mean(deviations[0] * deviations[1])))
    return Term("named", (definition, *functions), r"\operatorname{Cov}(#1, #2)")


def surely(statement: Term) -> Term:
    """That `statement` holds almost surely, if it is random."""
    return b.Almost(statement, OUTCOME, AMBIENT) if is_random(statement) else statement


# Conditioning.


def conditional_law(*given: Term) -> Term:
    """The law of the outcome, given the values of some random variables. It is itself random."""
    if not given or not all(s.is_value(value.sort) for value in given):
        raise SortError("condition either on random variables or on events")
    observed = together(*given)
    return make("conditional", AMBIENT, lam(OUTCOME, observed), observed)


def conditional_mean(value: Operand, *given: Term) -> Term:
    """E[value | given]. Given random variables it is random; given events, it is a ratio of two means."""
    if given and all(event.sort == BOOL for event in given):
        functions = lam(OUTCOME, value), lam(OUTCOME, b.And(*given))
        f, p = _parameters(*functions)
        ratio = mean(b.indicator(p(OUTCOME)) * f(OUTCOME)) / probability(p(OUTCOME))
        return Term("named", (lam(f, lam(p, ratio)), *functions), r"\mathbb{E}[#1 \mid #2]")
    return b.Expect(value, OUTCOME, conditional_law(*given))


def conditional_probability(event: Term, *given: Term) -> Term:
    """P[event | given], for events or for random variables."""
    if given and all(other.sort == BOOL for other in given):
        functions = lam(OUTCOME, event), lam(OUTCOME, b.And(*given))
        p, q = _parameters(*functions)
        ratio = probability(b.And(p(OUTCOME), q(OUTCOME))) / probability(q(OUTCOME))
        return Term("named", (lam(p, lam(q, ratio)), *functions), r"\mathbb{P}[#1 \mid #2]")
    return conditional_mean(b.indicator(event), *given)


def conditional_variance(value: Operand, *given: Term) -> Term:
    """Var(value | given), for random variables."""
    return make("variance", conditional_law(*given), lam(OUTCOME, value))


def together(*values: Term) -> Term:
    """Several values as one: (x, (y, z))."""
    return reduce(lambda rest, value: make("pair", value, rest), reversed(values))


def whole_family(member: Term, index: Term) -> Term:
    """All the members of a family, as one random sequence."""
    return make("sequence", lam(index, member))


def history(member: Term, index: Term, count: Operand) -> Term:
    """The members 1 to `count` of a family, as one value to condition on. It tells nothing if count < 1."""
    family = lam(index, member)
    shown = call(family, b.ONE), call(family, as_term(count)), as_term(count)
    parameters = _parameters(family, *shown)
    f, _, _, n = parameters
    j = var("j", INT)
    first_few = whole_family(b.ite(b.between(j, 1, n), f(j), _blank(member)), j)
    definition = reduce(lambda body, x: lam(x, body), reversed(parameters), first_few)
    return Term("named", (definition, family, *shown), r"#2, \dots, #3")


def mutually_independent(*values: Term) -> Term:
    """That each is independent of all the others together. A `whole_family` may be one of them."""
    statements = []
    for place, value in enumerate(values[:1] if len(values) == 2 else values):
        others = values[:place] + values[place + 1 :]
        if others:
            functions = lam(OUTCOME, value), lam(OUTCOME, together(*others))
            f, g = _parameters(*functions)
            definition = lam(f, lam(g, independence(AMBIENT, f, g)))
            statements.append(Term("named", (definition, *functions), r"#1 \text{ is independent of } #2"))
    return b.And(*statements)


def independent_family(member: Term, index: Term) -> Term:
    """That the values of `member`, one for each integer `index`, are mutually independent."""
    family = lam(index, lam(OUTCOME, member))
    (f,) = _parameters(family)
    definition = lam(f, family_independence(AMBIENT, f))
    return Term("named", (definition, family), r"#1 \text{ is an independent family}")


def identically_distributed(member: Term, index: Term) -> Term:
    """That the values of `member`, one for each integer `index`, all have the law of the first."""
    family = lam(index, lam(OUTCOME, member))
    (f,) = _parameters(family)
    i = var("i", INT)
    each, first = (distribution(AMBIENT, lam(OUTCOME, f(place, OUTCOME))) for place in (i, b.ONE))
    definition = lam(f, b.ForAll(i, b.Eq(each, first)))
    return Term("named", (definition, family), r"#1 \text{ is identically distributed}")


def _parameters(*values: Term) -> list[Term]:
    return [var(name, value.sort) for name, value in zip("XYZn", values, strict=False)]


def _blank(value: Term) -> Term:
    return Term("zero", (), s.widen(value.sort))
