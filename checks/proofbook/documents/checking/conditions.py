"""What an author takes for granted: that terms are defined, sums not empty, symbols positive."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from proofbook.documents.formulas.nodes import COUNTS
from proofbook.documents.formulas.relations import ORDERS
from proofbook.documents.formulas.translation import Translation
from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import randomness
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.declarations import is_finiteness
from proofbook.language.meaning import Claim, defined, holds, unfold
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, lam, make, open_lam, replace, variables
from proofbook.language.vocabulary import range_of
from proofbook.search import Budget, Exhausted, by_linear, prove

_ANALYTIC = ("sum_converges", "product_converges", "integral_converges", "limit_exists", "differentiable")
_ANALYTIC_TOO = (*_ANALYTIC, "near", "nearly_all")
_SIGN_MATTERS = ("sqrt", "log", "abs", "gamma", "factorial", "binomial", "sign", "min", "max")
_SMALL = ("epsilon", "varepsilon", "delta", "eta")
_IMPLIED_WORK, _IN_A_RANGE = 30, 2

Local = Callable[[Term], Iterable[Term]]


def _everywhere(term: Term, local: Local, under_means: bool = False) -> Iterator[Term]:
    """What `local` asks of each part of a term, for each value of the indices round that part."""
    yield from local(term)
    for arg in term.args:
        if arg.op != "lam":
            yield from _everywhere(arg, local, under_means)
            continue
        x, body = open_lam(arg, term)
        for condition in _everywhere(body, local, under_means):
            if x not in condition.free:
                yield condition
            elif term.op in ("sum", "product"):
                yield b.ForAll(x, b.Implies(b.between(x, term.args[1], term.args[2]), condition))
            elif term.op == "derivative":
                yield lam(x, condition)(term.args[1])
            elif term.op == "expect" and under_means:
                yield make("almost", term.args[0], lam(x, condition))


def _distinct(conditions: Iterable[Term]) -> tuple[Term, ...]:
    by_form = {normal(condition): condition for condition in reversed(list(conditions))}
    return tuple(condition for form, condition in reversed(by_form.items()) if form not in (b.TRUE, b.FALSE))


def _apart(statement: Term) -> Iterator[Term]:
    """Its conjuncts, also under a range. One that does not use the index is asked outright."""
    for part in b.conjuncts(statement):
        x, body = open_lam(part.args[0]) if part.op == "forall" else (part, part)
        if part.op == "forall" and body.op == "implies":
            for inner in _apart(body.args[1]):
                yield b.ForAll(x, b.Implies(body.args[0], inner)) if x in inner.free else inner
        else:
            yield part


def domain(claim: Claim) -> tuple[Term, ...]:
    """That the statement is defined, apart from what only analysis can tell."""
    parts = [part for part in _apart(defined(claim.statement)) if not is_finiteness(part)]
    parts = [part for part in parts if not _is_a_length(part)]
    return _distinct(p for p in parts if all(t.op not in _ANALYTIC_TOO for t in subterms(p, closed=False)))


def _is_a_length(condition: Term) -> bool:
    """Whether it only asks that the root in a norm be defined."""
    while condition.op in ("forall", "lam", "implies"):
        condition = condition.args[-1]
    return condition.op == "ge" and condition.args[0].op == "dot" and len(set(condition.args[0].args)) == 1


def _bounded(claim: Claim) -> frozenset[Term]:
    """The variables whose range the givens speak of."""
    ranges = [given for given in claim.givens if given.op not in ("eq", "named") and not is_finiteness(given)]
    # A long inequality is a line of the argument, and gives a range only to what stands alone on a side.
    short = [given.free for given in ranges if len(given.free - {AMBIENT, OUTCOME}) <= _IN_A_RANGE]
    alone = [side for given in ranges for side in given.args if side.op == "var"]
    named = [given.args[0] for given in claim.givens if given.op == "eq" and given.args[0].op == "var"]
    # A bound on a distance, as |q - p| <= delta is, lets what is inside have either sign.
    distances = [side.free for given in ranges for side in given.args if side.op == "abs"]
    return frozenset([*alone, *named]).union(*short, *distances) - {AMBIENT, OUTCOME}


def _small_quantities(claim: Claim) -> set[Term]:
    """An epsilon that is only bounded above is still meant to be positive."""

    def is_a_cap(given: Term, x: Term) -> bool:
        smaller, larger = given.args[:: -1 if given.op[0] == "g" else 1] if given.op in ORDERS else (x, x)
        return smaller == x and larger.op in ("num", "div") and not larger.free and larger != b.ZERO

    small = [x for x in claim.variables if x.name.startswith(_SMALL)]
    return {x for x in small if all(is_a_cap(given, x) for given in claim.givens if x in given.free)}


def ranges(claim: Claim) -> tuple[Term, ...]:
    """That the limits of each sum, maximum and compared integral are in order."""

    def local(term: Term) -> Iterator[Term]:
        if term.op in ("sum", "product") and s.INFINITE not in (term.args[1].sort, term.args[2].sort):
            _, low, high = term.args
            if (high - low).free:
                yield high >= low if not low.free else high + 1 >= low
            if _is_cut_short(term):
                # A series is the limit of its partial sums, so only the long ones count.
                yield from (high >= end for end in ends)
        is_width = term.op == "div" and term.args[1].op == "var" and term.args[1].name.startswith("N_points")
        if is_width and term.args[0].op == "sub" and claim.statement.op in ORDERS and term.args[0].free:
            yield term.args[0].args[0] >= term.args[0].args[1]  # of a Riemann sum
        if term.op == "sup" and (limits := range_of(term)) and (limits[1] - limits[0]).free:
            yield limits[1] >= limits[0]

    statement = unfold(claim.statement)
    ends = [x.args[2] for x in subterms(statement) if x.op == "sum" and x.args[2].sort == s.INT]
    ends = [end for end in ends if end.free and not any(x.name.startswith("N_") for x in end.free)]
    return _distinct([*_everywhere(statement, local, under_means=True), *_among_the_summed(statement, claim)])


def _summed(term: Term, limits: dict[Term, tuple[Term, ...]]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each sequence that a sum runs through, and each index that a sum picks out, with that sum's limits."""
    if term.op in ("at", "eq") and (index := term.args[term.op == "at"]) in limits:
        yield term.args[term.op == "eq"], limits[index]
    for arg in term.args:
        x, body = open_lam(arg, term, *limits) if arg.op == "lam" else (None, arg)
        yield from _summed(
            body, limits | {x: term.args[1:]} if x is not None and term.op == "sum" else limits
        )


def _among_the_summed(statement: Term, claim: Claim) -> Iterator[Term]:
    """An x_j beside a sum over the x_i is one of its terms, if nothing else says what j is."""
    free = [j for j in variables(statement) if j.sort == s.INT and j.name in tuple("ijkl")]
    summed = set(_summed(statement, {})) if free else set()
    for j in [j for j in free if j not in _bounded(claim)]:
        own = {j, *[x.args[0] for x in subterms(statement) if x.op == "at" and x.args[1] == j]}
        found = {limits for sequence, limits in summed if sequence in own}
        for low, high in found if len(found) == 1 else ():
            ends = low.free | high.free
            if (
                high.sort == s.INT
                and ends <= statement.free - {j}
                and not any(x.name.startswith("N_") for x in ends)
            ):
                yield from (j >= low, j <= high)


def _is_cut_short(series: Term) -> bool:
    return any(x.name.startswith("N_terms") for x in series.args[2].free)


def _factors(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "div"):
        for arg in term.args:
            yield from _factors(arg)
    elif term.op in ("sqrt", "pow"):
        yield from _factors(term.args[0])
    elif term.free and term.op not in ("exp", "dot", "abs"):
        yield term


def _leaves(term: Term) -> Iterator[Term]:
    if term.op in ("var", "apply", "at"):
        if s.is_number(term.sort):
            yield term
    elif term.op not in ("exp", "sin", "cos", "dot", "trace", "indicator"):
        for arg in term.args:
            yield from _leaves(arg) if arg.op != "lam" else ()


def _family(term: Term) -> Term:
    return term.args[0] if term.op in ("apply", "at") else term


def _weights(statement: Term) -> set[Term]:
    """The families that are a factor of a summand on each side of a bound."""

    def summed(side: Term) -> set[Term]:
        bodies = [part.args[0].args[0] for part in subterms(side, closed=False) if part.op == "sum"]
        factors = [x for body in bodies if body.op == "mul" for x in _multiplied(body)]
        return {_family(x) for x in factors if x.op in ("apply", "at") and s.is_number(x.sort)}

    return summed(statement.args[0]) & summed(statement.args[1]) if statement.op in ORDERS else set()


def _multiplied(term: Term) -> list[Term]:
    return [x for arg in term.args for x in _multiplied(arg)] if term.op == "mul" else [term]


def signs(claim: Claim, signed: frozenset[Term], free: frozenset[Term]) -> tuple[Term, ...]:
    """Where a sign matters, a symbol with no stated range is positive, as is a factor of a log or a root."""
    bounded = _bounded(claim) - _small_quantities(claim) | free

    def is_open(term: Term) -> bool:
        own = term.args[0].free if term.op in ("apply", "at") else term.free
        return not own <= bounded | {AMBIENT, OUTCOME} and not randomness.is_random(term)

    def local(term: Term) -> Iterator[Term]:
        # A ratio that is raised to a count, as 1 - h is in a bound, is meant to be positive too.
        is_ratio = term.op == "pow" and term.args[0].op == "sub" and statement.op in ORDERS
        is_root = term.op == "pow" and (term.args[1].sort != s.INT or (is_ratio and term.args[1].op != "num"))
        compares = term.op in ORDERS and term is statement
        if term.op == "div" and statement.op in ORDERS and term.args[1].op == "sub":
            one, ratio = term.args[1].args
            yield from [ratio < one] if one == b.ONE and ratio.op == "var" and is_open(ratio) else ()
        if term.op == "div" and statement.op in ORDERS:
            yield from (
                x > 0 for x in _factors(term.args[1]) if x.op == "sum" and not randomness.is_random(x)
            )
        if term.op in ("apply", "at") and _family(term) in weights - in_bars and is_open(term):
            yield term >= 0
        if term.op == "exp" and bounds_a_tail:
            yield from (x > 0 for x in variables(term) if x.sort == s.REAL and is_open(x))
        if any(arg.sort == s.INFINITE for arg in term.args):
            yield from (x > 0 for x in variables(term) if x.sort == s.REAL and is_open(x))
        for operand in (
            term.args[:1] if is_root else term.args if compares or term.op in _SIGN_MATTERS else ()
        ):
            wanted = list(_leaves(operand))
            if is_root or term.op in ("log", "sqrt", "gamma"):
                powers = [part for part in subterms(operand) if part.op == "pow" and part.args[1].op == "num"]
                squares = [part.args[0] for part in powers if part.args[1].data % 2 == 0]
                wanted += [factor for factor in _factors(operand) if factor not in squares]
            for part in wanted:
                may_be_negative = not signed.isdisjoint(part.free) and (part != operand or term.op == "abs")
                if is_open(part) and not may_be_negative and _family(part) not in in_bars:
                    yield part >= 1 if part.op == "var" and part.name in COUNTS else part > 0

    statement = unfold(claim.statement)
    means = [part for part in subterms(statement) if part.op == "expect"] if statement.op in ORDERS else []
    # Nobody writes |f| in a bound for an f that is positive.
    sizes = [x for x in subterms(statement, closed=False) if x.op == "abs" and statement.op in ORDERS]
    in_bars = {_family(size.args[0]) for size in sizes}
    weights = _weights(statement) - signed
    bounds_a_tail = any(mean.args[1].args[0].op == "indicator" for mean in means)
    return _distinct(_everywhere(statement, local))


def of_parameters(claim: Claim) -> tuple[Term, ...]:
    """In a rate, a fixed count is more than 1, and any other symbol with no range is positive."""
    open_ = [x for x in variables(claim.statement) if s.is_number(x.sort) and x not in _bounded(claim)]
    small = [x < 1 for x in open_ if x.name.startswith(_SMALL)]
    return (*[x > int(x.name in COUNTS) for x in open_], *small)


def not_implied(givens: Iterable[Term], conditions: Iterable[Term]) -> tuple[Term, ...]:
    """The conditions that do not plainly follow from the givens and the conditions before them."""
    known, missing = Goal((), b.TRUE).assume(*map(holds, givens)), list[Term]()
    for condition in conditions:
        proof = None
        with suppress(Exhausted):
            proof = prove(known.show(unfold(condition)), Budget(_IMPLIED_WORK))
        if proof is None:
            # A power is defined in several cases, and the author means the first: a positive base.
            is_of_a_power = condition.op == "or" and condition.args[0].op == "gt"
            condition = condition.args[0] if is_of_a_power else condition
            missing.append(condition)
            known = known.assume(holds(condition))
    return tuple(missing)


def amounts_to(conditions: Iterable[Term], statement: Term) -> bool:
    """Whether some conditions together are the statement itself, or a stronger way to say it."""
    alike = [unfold(condition) for condition in conditions if statement.op != "eq" or condition.op == "eq"]
    goal = Goal((), unfold(statement))
    return bool(alike) and by_linear(goal.assume(*alike)) is not None and by_linear(goal) is None


def worded(conditions: Iterable[Term], translation: Translation) -> Iterator[str]:
    """In the author's notation, and without the sizes and weights of finite stand-ins."""
    parts = subterms(translation.claim.statement)
    notation = {unfold(part): part for part in parts if part.op == "named" and part.sort != s.BOOL}

    def is_ours(x: Term) -> bool:
        return x.name.startswith(("N_", "weight")) and x.name not in translation.symbols

    for condition in conditions:
        where = ""
        while condition.op == "forall" and (body := open_lam(condition.args[0])[1]).op == "implies":
            if not any(map(is_ours, body.args[0].free)):
                break
            condition, where = body.args[1], " at each point"
        is_on_a_size = condition.op == "ge" and any(x.name.startswith("N_terms") for x in condition.free)
        if is_on_a_size:
            continue
        if not any(map(is_ours, condition.free)) or not translation.symbols.keys().isdisjoint(
            x.name for x in condition.free
        ):
            yield f"{replace(condition, notation)}{where}"
