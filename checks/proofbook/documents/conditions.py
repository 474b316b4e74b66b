"""What an author takes for granted: that terms are defined, sums not empty, symbols positive."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from proofbook.documents.declarations import Declarations
from proofbook.documents.translation import Reading
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.meaning import defined, unfold
from proofbook.language.terms import Term, lam, open_lam, subterms, variables

_ANALYTIC = ("sum_converges", "product_converges", "integral_converges", "limit_exists", "differentiable")
_ANALYTIC_TOO = (*_ANALYTIC, "near", "nearly_all")
_SIGN_MATTERS = ("sqrt", "log", "abs", "gamma", "factorial", "binomial", "sign", "min", "max")

Local = Callable[[Term], Iterable[Term]]


def _everywhere(term: Term, local: Local) -> Iterator[Term]:
    """What `local` asks of each part of a term, for each value of the indices round that part."""
    yield from local(term)
    for arg in term.args:
        if arg.op != "lam":
            yield from _everywhere(arg, local)
            continue
        x, body = open_lam(arg, term)
        for condition in _everywhere(body, local):
            if x not in condition.free:
                yield condition
            elif term.op in ("sum", "product"):
                yield b.ForAll(x, b.Implies(b.between(x, term.args[1], term.args[2]), condition))
            elif term.op == "derivative":
                yield lam(x, condition)(term.args[1])


def _distinct(conditions: Iterable[Term]) -> tuple[Term, ...]:
    by_form = {normal(condition): condition for condition in reversed(list(conditions))}
    return tuple(condition for form, condition in reversed(by_form.items()) if form != b.TRUE)


def _apart(statement: Term) -> Iterator[Term]:
    """Its conjuncts, also under a range. One that does not use the index is asked outright."""
    for part in b.conjuncts(statement):
        x, body = open_lam(part.args[0]) if part.op == "forall" else (part, part)
        if part.op == "forall" and body.op == "implies":
            for inner in _apart(body.args[1]):
                yield b.ForAll(x, b.Implies(body.args[0], inner)) if x in inner.free else inner
        else:
            yield part


def domain(reading: Reading) -> tuple[Term, ...]:
    """That the statement is defined, apart from what only analysis can tell."""
    parts = _apart(defined(reading.statement))
    return _distinct(p for p in parts if all(t.op not in _ANALYTIC_TOO for t in subterms(p, closed=False)))


def _is_open(term: Term, reading: Reading, declared: Declarations) -> bool:
    """Whether the author has left the range of some unknown in a term unstated."""
    sources = [reading.symbols.get(x) for x in term.free]
    return any(source is None or not declared.bounds(source) for source in sources)


def ranges(reading: Reading, declared: Declarations) -> tuple[Term, ...]:
    def local(term: Term) -> Iterator[Term]:
        if term.op in ("sum", "product") and s.INFINITE not in (term.args[1].sort, term.args[2].sort):
            _, low, high = term.args
            if _is_open(high - low, reading, declared):
                yield high >= low if not low.free else high + 1 >= low

    return _distinct(_everywhere(unfold(reading.statement), local))


def _factors(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "div"):
        for arg in term.args:
            yield from _factors(arg)
    elif term.op in ("sqrt", "pow"):
        yield from _factors(term.args[0])
    elif term.free and term.op != "exp":
        yield term


def _leaves(term: Term) -> Iterator[Term]:
    if term.op in ("var", "apply"):
        yield from [term] * s.is_number(term.sort)
    elif term.op not in ("exp", "sin", "cos", "dot", "trace"):
        for arg in term.args:
            yield from _leaves(arg) if arg.op != "lam" else ()


def signs(reading: Reading, declared: Declarations) -> tuple[Term, ...]:
    """Where a sign matters, each undeclared symbol is positive, as is each factor of a log or a root."""

    def local(term: Term) -> Iterator[Term]:
        is_root = term.op == "pow" and term.args[1].sort != s.INT
        compares = term.op in ("lt", "le", "gt", "ge")
        operands = term.args[:1] if is_root else term.args if compares or term.op in _SIGN_MATTERS else ()
        if any(arg.sort == s.INFINITE for arg in term.args):
            yield from (x > 0 for x in variables(term) if x.sort == s.REAL and _is_open(x, reading, declared))
        for operand in operands:
            wanted = list(_leaves(operand))
            if is_root or term.op in ("log", "sqrt", "gamma"):
                squares = [
                    part.args[0]
                    for part in subterms(operand)
                    if part.op == "pow" and part.args[1].op == "num" and part.args[1].data % 2 == 0
                ]
                wanted += [factor for factor in _factors(operand) if factor not in squares]
            for part in wanted:
                may_be_negative = not reading.signed.isdisjoint(part.free) and (
                    part != operand or term.op == "abs"
                )
                if _is_open(part, reading, declared) and not may_be_negative:
                    yield part > 0

    return _distinct(_everywhere(unfold(reading.statement), local))
