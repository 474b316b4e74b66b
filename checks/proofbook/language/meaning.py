"""From a statement as it is written to the formula that the kernel must prove.

`holds` and `fails` say that a statement is defined and true, or defined and false. They remove every
abbreviation and spell out every domain condition, so the rules can work in a total, classical logic.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.build import (
    FALSE,
    TRUE,
    And,
    Eq,
    ForAll,
    Implies,
    Not,
    Or,
    against,
    is_integer,
    off_poles,
)
from proofbook.language.functions import FUNCTIONS
from proofbook.language.measurability import is_measurable
from proofbook.language.memory import remembered
from proofbook.language.sorts import BOOL, INFINITE, SortError, size_of
from proofbook.language.terms import Term, call, fresh, lam, make, open_lam, variables

ABBREVIATIONS = ("named", "defined", "inf", "variance")


@dataclass(frozen=True)
class Claim:
    """`statement`, for all values of the free variables at which the givens are defined and true."""

    statement: Term
    givens: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        for part in (self.statement, *self.givens):
            if part.sort != BOOL or part.loose:
                raise SortError(f"{part} is not a statement")

    @property
    def variables(self) -> list[Term]:
        return variables(self.statement, *self.givens)

    @property
    def premise(self) -> Term:
        return And(*map(holds, self.givens))

    @property
    def formula(self) -> Term:
        return Implies(self.premise, holds(self.statement))


def unfold(term: Term) -> Term:
    """The closed term `term` without abbreviations."""
    return _unfold(term, True)


@remembered(1 << 16)
def is_unfolded(term: Term) -> bool:
    """Whether it has no abbreviation."""
    return term.op not in ABBREVIATIONS and all(map(is_unfolded, term.args))


@remembered(1 << 16)
def _is_flat(term: Term) -> bool:
    return (term.op != "and" or And(*term.args) == term) and all(map(_is_flat, term.args))


@remembered(1 << 14)
def _unfold(term: Term, domains: bool) -> Term:
    """Without `domains`, `defined` is left standing: it has no conditions of its own to spell out."""
    if is_unfolded(term) and _is_flat(term):
        return term
    if term.op == "lam":
        x, body = open_lam(term)
        return Term("lam", lam(x, _unfold(body, domains)).args, term.data, term.hint)
    if term.op == "named":
        return _unfold(call(*term.args), domains)
    if term.op == "defined":
        return defined(term.args[0]) if domains else term
    args = [_unfold(arg, domains) for arg in term.args]
    if term.op == "inf":
        x, body = open_lam(args[1])
        return -make("sup", args[0], lam(x, -body))
    if term.op == "variance":
        x, body = open_lam(args[1], args[0])
        return b.Expect((body - make("expect", *args)) ** 2, x, args[0])
    return And(*args) if term.op == "and" else term.with_args(args)


@remembered(1 << 13)
def defined(term: Term) -> Term:
    """The conditions under which a closed term, or every part of a statement that is reached, has a value."""
    return unfold(_domain(_unfold(term, False)))


@remembered(1 << 13)
def holds(statement: Term) -> Term:
    """That a statement is defined and true."""
    return unfold(_truth(_unfold(statement, False), True))


def fails(statement: Term) -> Term:
    """That a statement is defined and false."""
    return unfold(_truth(_unfold(statement, False), False))


@remembered(1 << 13)
def _truth(statement: Term, wanted: bool) -> Term:
    op, args = statement.op, statement.args
    if op == "not":
        return _truth(args[0], not wanted)
    if op in ("and", "or"):
        return (And if wanted == (op == "and") else Or)(*[_truth(arg, wanted) for arg in args])
    if op == "implies":
        # As with a given, a premise that is undefined is not satisfied.
        return (Implies if wanted else And)(_truth(args[0], True), _truth(args[1], wanted))
    if op == "forall":
        x, body = open_lam(args[0])
        return (ForAll if wanted else b.Exists)(x, _truth(body, wanted))
    if op == "exists":
        x, body = open_lam(args[0])
        return b.Exists(x, _truth(body, True)) if wanted else ForAll(x, Not(_truth(body, True)))
    if op == "almost" and wanted:
        x, body = open_lam(args[1], args[0])
        return And(_domain(args[0]), b.Almost(_truth(body, True), x, args[0]))
    return And(TRUE if op in _PREDICATES else _domain(statement), statement if wanted else Not(statement))


# These are themselves domain conditions, so they have none of their own.
_PREDICATES = (
    *("sum_converges", "product_converges", "integral_converges", "limit_exists", "differentiable"),
    *("nearly_all", "near", "has_sup", "integrable", "invertible", "defined"),
)
_EXISTENCE = {"sum": "sum_converges", "product": "product_converges"}


def _power_domain(base: Term, exponent: Term) -> Term:
    if is_integer(exponent) == TRUE:
        return Or(against("ne", base), against("ge", exponent))
    if exponent.op == "num":
        return against("ge" if exponent.data > 0 else "gt", base)
    at_zero = And(against("ge", base), exponent >= 0)
    return Or(against("gt", base), at_zero, And(against("lt", base), is_integer(exponent)))


def _binomial_domain(n: Term, k: Term) -> Term:
    """For an integer k it is the falling product (0 if k < 0); else a ratio of gammas, off their poles."""
    return Or(is_integer(k), And(off_poles(n, -1), off_poles(n - k, -1)))


def _finite_domain(*args: Term) -> Term:
    weights = args[::2]
    if all(weight.op == "num" for weight in weights):
        return TRUE if min(w.data for w in weights) >= 0 and sum(w.data for w in weights) == 1 else FALSE
    return And(*[against("ge", weight) for weight in weights], Eq(b.total(weights), 1))


def _component_domain(v: Term, index: Term) -> Term:
    size = size_of(v.sort.args[0])
    if size is not None and index.op == "num":
        return TRUE if 1 <= index.data <= size else FALSE
    return b.between(index, 1, Term("dim", (), v.sort.args[0]))


_OWN_CONDITION: dict[str, Callable[..., Term]] = {
    "div": lambda _, divisor: against("ne", divisor),
    "pow": _power_domain,
    "binomial": _binomial_domain,
    **{name: function.domain for name, function in FUNCTIONS.items()},
    "inverse": lambda m: make("invertible", m),
    "component": _component_domain,
    "finite": _finite_domain,
    "normal": lambda _, variance: against("gt", variance),
    "uniform": lambda low, high: low < high,
    "power": lambda _, size: against("ge", size),
    "density": lambda q, p, _: make("has_density", q, p),
}


def own_condition(term: Term) -> Term:
    """What the outermost operation of `term` asks of its arguments, if it binds no variable."""
    return _OWN_CONDITION[term.op](*term.args) if term.op in _OWN_CONDITION else TRUE


@remembered(8192)
def _domain(term: Term) -> Term:
    op, args = term.op, term.args
    if op in _PREDICATES or op == "lam":
        return TRUE
    if op in ("and", "implies", "or"):
        # Left to right: a later part need only be defined where the earlier ones leave the matter open.
        rest = _domain(args[-1])
        for arg in reversed(args[:-1]):
            rest = And(_domain(arg), Implies(Not(arg) if op == "or" else arg, rest))
        return rest
    if op == "ite":
        test, then, otherwise = args
        return And(_domain(test), Implies(test, _domain(then)), Implies(Not(test), _domain(otherwise)))
    outside = And(*map(_domain, args))
    binds = any(arg.op == "lam" for arg in args)
    return And(outside, _binder_domain(term) if binds else own_condition(term))


def _is_kernel(component: Term, x: Term, law: Term) -> Term:
    """That each set has a probability under `component` that is measurable in x, where no shape shows it."""
    y = fresh("y", component.sort.args[0], component, x)
    event = fresh("B", s.function(y.sort, BOOL, borel=True), component, x, y, law)
    return ForAll(event, b.Integrable(b.Prob(event(y), y, component), x, law))


def _binder_domain(term: Term) -> Term:
    op, args = term.op, term.args
    function = [arg for arg in args if arg.op == "lam"][-1]
    x, body = open_lam(function, term)
    inner = _domain(body)

    def quantified(quantifier: str, *where: Term) -> Term:
        return TRUE if inner == TRUE else make(quantifier, lam(x, inner), *where)

    if op in ("forall", "exists", "sequence", "draws"):
        return ForAll(x, inner)
    if op in _EXISTENCE:
        _, low, high = args
        converges = make(_EXISTENCE[op], *args) if INFINITE in (low.sort, high.sort) else TRUE
        each = ForAll(x, Implies(b.between(x, low, high), inner))
        return And(is_integer(low), is_integer(high), each, converges)
    if op in ("integral", "with_density"):
        exists = And(quantified("nearly_all", *args[1:]), make("integral_converges", *args))
        if op == "integral":
            return exists
        inside = b.between(x, args[1], args[2], strict=True)
        unit_mass = Eq(make("integral", *args), 1)
        return And(exists, b.Exists(x, inside), ForAll(x, Implies(inside, body >= 0)), unit_mass)
    if op == "limit":
        return And(quantified("near", args[1]), make("limit_exists", *args))
    if op == "derivative":
        there = call(lam(x, inner), args[1])
        return And(there, quantified("near", args[1]), make("differentiable", *args))
    if op == "sup":
        member = call(args[0], x)
        return And(ForAll(x, And(_domain(member), Implies(member, inner))), make("has_sup", *args))
    if op in ("expect", "almost", "bind", "conditional"):
        parts = list(b.conjuncts(inner))
        varying = And(*[part for part in parts if x in part.free])
        surely = [part for part in parts if x not in part.free]
        almost = TRUE if varying == TRUE else b.Almost(varying, x, args[0])
        if op == "bind" and not is_measurable(unfold(function)):
            return And(*surely, almost, _is_kernel(body, x, args[0]))
        if op == "conditional" and not is_measurable(unfold(function)):
            return And(*surely, almost, _is_kernel(make("finite", 1, body), x, args[0]))
        is_event = body.op == "indicator" and is_measurable(unfold(function))
        if op != "expect" or is_event:
            return And(*surely, almost)
        # As in the textbooks, only what has a mean has a conditional mean.
        overall = make("integrable", args[0].args[0], function) if args[0].op == "conditional" else TRUE
        return And(*surely, almost, overall, make("integrable", *args))
    raise SortError(f"{op} has no rule for its domain")
