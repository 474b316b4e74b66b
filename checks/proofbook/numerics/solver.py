"""Where a relation may change its truth value as one variable moves: its solutions as an equation.

A solution is only a candidate. Whoever uses one tests the relation there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.meaning import defined, own_condition
from proofbook.language.memory import remembered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term, call, lam, make, num, open_lam, substitute, subterms

_MANY = 99
_INVERSES: dict[str, Callable[[Term], list[Term]]] = {
    "neg": lambda y: [-y],
    "abs": lambda y: [y, -y],
    "floor": lambda y: [y, y + 1],
    "ceiling": lambda y: [y, y - 1],
    "sign": lambda _: [b.ZERO],
    **{name: function.solutions for name, function in FUNCTIONS.items()},
}


def _degree(term: Term, x: Term) -> int:
    """An upper bound on the degree of a term as a polynomial in x."""
    if x not in term.free or term == x:
        return int(term == x)
    degrees = [_degree(arg, x) for arg in term.args]
    if term.op in ("add", "sub", "neg") or (term.op == "div" and not degrees[1]):
        return max(degrees)
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data in (1, 2):
        return degrees[0] * int(term.args[1].data)
    return sum(degrees) if term.op == "mul" else _MANY


def _polynomial_roots(difference: Term, x: Term) -> list[Term]:
    degree = _degree(difference, x)
    if degree > 2:
        return []
    before, constant, after = (substitute(difference, {x: point}) for point in (-b.ONE, b.ZERO, b.ONE))
    if degree == 1:
        return [constant / (constant - after)]
    square, slope = after + before - 2 * constant, (after - before) / 2
    root = b.sqrt(slope**2 - 2 * square * constant)
    return [(root - slope) / square, (-root - slope) / square]


def _undo(term: Term, place: int, target: Term) -> list[Term]:
    """The values of one argument of `term` at which it equals `target`."""
    op, others = term.op, [arg for index, arg in enumerate(term.args) if index != place]
    if op == "add":
        return [target - b.total(others)]
    if op == "mul":
        return [target / b.product_of(others)]
    if op == "sub":
        return [others[0] - target if place else target + others[0]]
    if op == "div":
        return [others[0] / target if place else target * others[0]]
    if op == "pow" and not place and target == b.ZERO:
        return [target]
    if op == "pow" and not place:
        root = b.sqrt(abs(target)) if others[0] == num(2) else abs(target) ** (1 / others[0])
        return [root, -root]
    if op == "pow":
        return [b.log(target) / b.log(others[0])]
    return [target] if op in ("min", "max") else _INVERSES[op](target) if op in _INVERSES else []


@remembered(8192)
def solutions(left: Term, right: Term, x: Term) -> tuple[Term, ...]:
    """Candidates for the x at which two terms are equal."""
    if x not in left.free:
        return solutions(right, left, x) if x in right.free else ()
    if left == x and x not in right.free:
        return (right,)
    if not is_number(left.sort) or not is_number(x.sort):
        return ()
    if left.op == "named":
        return solutions(call(*left.args), right, x)
    places = [index for index, arg in enumerate(left.args) if x in arg.free]
    if x not in right.free and len(places) == 1:
        targets = _undo(left, places[0], right)
        return tuple(root for target in targets for root in solutions(left.args[places[0]], target, x))[:4]
    if right == b.ZERO and left.op == "mul":
        return tuple(root for factor in left.args for root in solutions(factor, right, x))
    if left.op == "mul" and set(left.args) == {x, b.exp(x)} and len(left.args) == 2 and x not in right.free:
        return b.lambertw(right), b.lambertw_lower(right)
    return tuple(_polynomial_roots(left - right, x))


def _relations(statement: Term) -> Iterator[Term]:
    if statement.op in RELATIONS:
        yield statement
    elif statement.op in ("and", "or", "not", "implies", "iff"):
        for part in statement.args:
            yield from _relations(part)


def edges(statement: Term, x: Term) -> list[Term]:
    return [
        root
        for relation in _relations(statement)
        for root in solutions(relation.args[0], relation.args[1], x)
    ]


def definitions(statement: Term, x: Term) -> tuple[Term, ...]:
    """The values that an equation leaves to x. A function or a sequence may be defined at every point."""
    if statement.op == "forall":
        return _by_formula(statement, x)
    return solutions(statement.args[0], statement.args[1], x) if statement.op == "eq" else ()


def _by_formula(statement: Term, x: Term) -> tuple[Term, ...]:
    indices: list[Term] = []
    guards: list[Term] = []
    while statement.op in ("forall", "implies"):
        if statement.op == "forall":
            index, statement = open_lam(statement.args[0], *indices)
            indices.append(index)
        else:
            guard, statement = statement.args
            guards.append(guard)
    for entry, value in (statement.args, statement.args[::-1]) if statement.op == "eq" else ():
        if x in value.free.union(*[guard.free for guard in guards]):
            continue
        # Where the formula is not stated it may have no value, and a sequence needs one everywhere.
        if guards and defined(value) != b.TRUE:
            value = b.ite(
                b.And(*guards), value, b.ONE if is_number(value.sort) else Term("zero", (), value.sort)
            )
        places: list[Term] = []
        while entry.op in ("named", "apply", "at"):
            if entry.op == "named":
                entry = call(*entry.args)
                continue
            for place in reversed(entry.args[1:]):
                places.append(place)
                value = lam(place, value) if place in indices else value
            value = make("sequence", value) if entry.op == "at" and places[-1] in indices else value
            entry = entry.args[0]
        if entry == x and len(places) == len(indices) and set(places) == set(indices):
            return (value,)
    return ()


@remembered(4096)
def landmarks(statement: Term, x: Term) -> tuple[Term, ...]:
    """The values of x at which a part of a statement has a kink, or meets the edge of its domain."""
    found: list[Term] = []
    for term in subterms(statement):
        if x in term.free and is_number(term.sort):
            found += edges(own_condition(term), x)
            if term.op in ("abs", "sign"):
                found += solutions(term.args[0], b.ZERO, x)
            elif term.op in ("min", "max"):
                found += solutions(term.args[0], term.args[1], x)
            elif term.op in ("ite", "indicator"):
                found += edges(term.args[0], x)
    return tuple(dict.fromkeys(found))[:8]
