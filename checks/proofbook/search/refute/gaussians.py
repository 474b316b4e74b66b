"""Closed forms for means under a normal law, so that a witness's sides need no quadrature."""

from __future__ import annotations

from proofbook.kernel import FACTS
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal
from proofbook.language.build import conjuncts
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, open_lam, replace, substitute, var
from proofbook.search.probability.monomials import collect


def with_gaussian_means(term: Term) -> Term:
    """`term`, with its value in place of each mean that the listed facts give."""
    for mean in sorted(subterms(term), key=lambda part: part.size):
        if mean.op == "expect" and mean.args[0].op == "normal" and (value := _value(mean)) is not None:
            return with_gaussian_means(replace(term, {mean: value}))
    return term


def _value(mean: Term) -> Term | None:
    law, f = mean.args
    x, body = open_lam(f)
    name, values = "normal_moments", dict(zip(("m", "v"), law.args, strict=True))
    if (simple := normal(body)).op == "exp":
        exponent, name = collect(simple.args[0], x), "normal_exponential"
        values |= {f"c{k}": P.to_term(exponent.get(((x, k),) if k else (), {})) for k in range(3)}
    formula = substitute(FACTS[name].formula, {var(key): value for key, value in values.items()})
    conditions, known = formula.args
    equations = [part.args for part in conjuncts(known) if part.op == "eq"]
    found = (value for left, value in equations if normal(left) == normal(mean))
    return next(found, None) if normal(conditions).op == "true" else None
