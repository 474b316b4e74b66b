"""The inequalities of Jensen and of Cauchy and Schwarz, at the means that a goal speaks of."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.polynomials import Monomial
from proofbook.kernel.analysis.calculus import derivative
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, fresh, lam, num, replace, substitute
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import surface
from proofbook.search.core.steps import outcome
from proofbook.search.probability.arithmetic import vector_means_in
from proofbook.search.probability.moments import Moments, is_nonnegative
from proofbook.search.probability.monomials import collect, degree, summands, tidied

MAX_CORES, MAX_PAIRS = 2, 10
_OBSERVED = ("apply", "at", "var", "dot", "expect", "sum", "sup", "first", "second", "component")


def learn_jensen(moments: Moments, mean: Term, is_convex: bool) -> bool:
    """Put a tangent at the mean of its argument under the function of `mean`, or over it."""
    law, x, body = moments.opened(mean)
    if body.op == "apply" and body.args[-1].sort.kind == "vector":
        return _of_an_unknown_function(moments, law, lam(x, body.args[-1]), is_convex, body, x)
    for cores in _cores(moments, law, x, body):
        names = [fresh(f"u{k}", s.REAL, body, *moments.goal.terms) for k in range(len(cores))]
        curve = replace(body, dict(zip(cores, names, strict=True)))
        if not all(moments.has_a_mean(law, x, core) for core in cores):
            continue
        if any(t.op == "apply" and t.free & set(names) for t in surface(curve)):
            if len(cores) == 1 and _of_an_unknown_function(
                moments, law, lam(x, cores[0]), is_convex, body, x
            ):
                return True
            continue
        slopes = [outcome(partial(derivative, curve, name)) for name in names]
        if None in slopes or all(normal(slope or b.ZERO).free.isdisjoint(names) for slope in slopes):
            continue
        centre = {
            u: moments.evaluator.evaluated(b.Expect(c, x, law)) for u, c in zip(names, cores, strict=True)
        }
        rises = [slope * (core - u) for slope, core, u in zip(slopes, cores, names, strict=True) if slope]
        tangent = substitute(b.total([curve, *rises]), centre)
        gap = body - tangent if is_convex else tangent - body
        if moments.integrate(law, x, gap >= 0, Allowance.TERMWISE):
            return True
    return False


def _of_an_unknown_function(
    moments: Moments, law: Term, core: Term, is_convex: bool, body: Term, x: Term
) -> bool:
    if body.op != "apply" or body.args[-1] != core(x):
        return False
    y = fresh("y", core(x).sort, body)
    f = lam(y, body.with_args([*body.args[:-1], y]))
    if y.sort.kind == "vector":
        return moments.apply("jensen_vectors", Pr=law, X=core, f=f if is_convex else lam(y, -f(y)))
    return moments.apply("jensen_convex" if is_convex else "jensen_concave", Pr=law, X=core, f=f)


def _cores(moments: Moments, law: Term, x: Term, body: Term) -> Iterator[list[Term]]:
    """Parts through which alone `body` depends on the draw. Those whose means are spoken of come first."""
    parts = [t for t in surface(body) if x in t.free and t != body and s.is_number(t.sort)]
    spoken = {
        m for mean in moments.simplest for m in collect(moments.opened(mean)[2], x) if mean.args[0] == law
    }

    def covers(cores: list[Term]) -> bool:
        return x not in replace(body, dict.fromkeys(cores, b.ONE)).free

    def is_spoken_of(core: Term) -> bool:
        return collect(core, x).keys() <= {(), *spoken}

    single = [[part] for part in parts if covers([part])]
    leaves = [t for t in parts if t.op in _OBSERVED and not any(u != t and u in parts for u in surface(t))]
    several = [leaves] if len(leaves) > 1 and covers(leaves) else []
    # A bound on a variable may be all that is known of its mean.
    chosen = [cores for cores in single + several if all(map(is_spoken_of, cores))] or single[-1:]
    yield from chosen[:MAX_CORES]


def is_curved(moments: Moments, mean: Term) -> bool:
    """Whether the function of a mean may be convex or concave in a way that squares alone do not show."""
    _, x, body = moments.opened(mean)
    atoms = [atom for monomial in collect(body, x) for atom, _ in monomial]
    is_piecewise = any(atom.op in ("indicator", "sum", "sup", "expect") for atom in atoms)
    is_polynomial = all(atom.op in _OBSERVED and not _is_composite(atom, x) for atom in atoms)
    return not is_piecewise and (not is_polynomial or max(map(degree, collect(body, x)), default=0) > 2)


def _is_composite(atom: Term, x: Term) -> bool:
    return atom.op == "apply" and any(
        (s.is_number(arg.sort) or arg.sort.kind == "vector") and x in arg.free for arg in atom.args[1:]
    )


def learn_lengths(moments: Moments) -> None:
    """The squared length of the mean of a vector is at most its mean squared length."""
    for mean in vector_means_in(moments.restated(moments.goal).goal.conclusion):
        law, x, body = moments.opened(mean)
        if normal(b.Expect(body @ body, x, law)) in moments.simplest:
            moments.apply("squared_norm_of_mean", Pr=law, U=mean.args[1])


def learn_cauchy_schwarz(moments: Moments) -> None:
    """E[Z]^2 <= E[U] E[V] wherever Z^2 = UV, for the means that are spoken of."""
    opened = list(map(moments.opened, [*moments.written, *moments.simplest]))
    for law, x in dict.fromkeys((law, x) for law, x, _ in opened):
        bodies = {normal(body): body for other, _, body in reversed(opened) if other == law}
        spoken = {m for body in bodies for m in collect(body, x)} - {()}
        triples = dict.fromkeys(_triples(list(bodies.values())[::-1], x, spoken))
        for z, u, v in list(triples)[:MAX_PAIRS]:
            moments.apply("cauchy_schwarz_product", Pr=law, Z=lam(x, z), U=lam(x, u), V=lam(x, v))


def _triples(bodies: list[Term], x: Term, spoken: set[Monomial]) -> Iterator[tuple[Term, Term, Term]]:
    roots = {u: u.args[0] for u in bodies if u.op == "pow" and u.args[1] == num(2)}
    # A size may have a mean square too.
    roots |= {z.args[0] ** 2: z.args[0] for z in bodies if z.op == "abs" and z.args[0] ** 2 not in roots}
    squares = {tidied(z * z, x): z for z in bodies}
    # A factor of a product may have a mean square, though none is written: it may be bounded.
    for z in bodies:
        _, parts = summands(z, x)
        if len(parts) == 1 and parts[0][1].op == "mul" and len(parts[0][1].args) == 2:
            known = {normal(u) for u in bodies}
            roots |= {p**2: p for p in parts[0][1].args if tidied(p * p, x) not in known | set(squares)}
    sizes = [b.ONE, *dict.fromkeys([*roots, *[u for u in bodies if not _is_signed(u, x)]])]
    roots |= {b.ONE: b.ONE} | {u: u for u in bodies if u.op == "indicator"}
    seen = set()
    for u, v in combinations(sizes, 2):
        if all(_is_of_events(size, x) for size in (u, v)):
            continue
        product = tidied(u * v, x)
        found = [z for z in bodies if tidied(z * z, x) == product and normal(z) not in map(normal, (u, v))]
        if u in roots and v in roots and (u != b.ONE or v.op != "indicator"):
            cross = roots[u] * roots[v]
            highest = max(map(degree, monomials := collect(tidied(cross, x), x)), default=0)
            if highest and any(m in spoken for m in monomials if degree(m) == highest):
                found.append(cross)
        if u != b.ONE and _is_reciprocal(u, v, product):
            found.append(b.ONE)
        for z in found:
            if (key := (normal(z), product)) not in seen:
                seen.add(key)
                yield z, u, v


def _is_of_events(body: Term, x: Term) -> bool:
    return all(atom.op == "indicator" for monomial in collect(body, x) for atom, _ in monomial)


def _is_signed(body: Term, x: Term) -> bool:
    """Whether `body` is a sum, whose sign is seldom plain. A single term may be positive by a hypothesis."""
    return not is_nonnegative(body) and len(collect(body, x)) != 1


def _is_reciprocal(u: Term, v: Term, product: Term) -> bool:
    return product == b.ONE or normal(1 / u) == normal(v)
