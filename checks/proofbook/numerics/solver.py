"""The one solver for a variable: formulas for the x at which two terms are equal.

A solution is only a candidate. The sampler tests it, and the prover proves what it needs of it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import reduce

from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.meaning import defined, own_condition
from proofbook.language.memory import remembered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import INT, is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, lam, make, num, open_lam
from proofbook.numerics.folding import combine, product, total

# The coefficient of each power of one term. A power may be negative.
Powers = dict[int, Term]

_HIGHEST_POWER, _MOST_SOLUTIONS = 12, 4
# Where a function that has no inverse on record may take a value.
_PREIMAGES: dict[str, Callable[[Term], list[Term]]] = {
    "sqrt": lambda y: [y**2],
    "exp": lambda y: [b.log(y)],
    "log": lambda y: [b.exp(y)],
    "sin": lambda y: [y, b.PI, -b.PI] if y == b.ZERO else [b.asin(y), b.PI - b.asin(y), -b.PI - b.asin(y)],
    "cos": lambda y: [b.PI / 2, -b.PI / 2] if y == b.ZERO else [b.acos(y), -b.acos(y)],
    "tan": lambda y: [b.atan(y)],
    "sinh": lambda y: [b.log(y + b.sqrt(y**2 + 1))],
    "cosh": lambda y: [b.log(y + b.sqrt(y**2 - 1)), -b.log(y + b.sqrt(y**2 - 1))],
    "tanh": lambda y: [b.log((1 + y) / (1 - y)) / 2],
}
# Where a function that is flat in places may begin or cease to have a value.
_STEPS: dict[str, Callable[[Term], list[Term]]] = {
    "floor": lambda y: [y, y + 1],
    "ceiling": lambda y: [y, y - 1],
    "sign": lambda _: [b.ZERO],
    "min": lambda y: [y],
    "max": lambda y: [y],
}


def _is_whole_power(term: Term) -> bool:
    exponent = term.args[-1]
    return (
        term.op == "pow"
        and exponent.op == "num"
        and exponent.sort == INT
        and abs(exponent.data) <= _HIGHEST_POWER
    )


@remembered(1 << 12)
def _atoms(term: Term, x: Term) -> tuple[Term, ...]:
    """The parts with x in which a term is a polynomial."""
    if x not in term.free:
        return ()
    if term.op == "div" and x in term.args[1].free:
        # A quotient by a single power is a negative power.
        below = _atoms(term.args[1], x)
        if len(below) == 1 and len(_powers(term.args[1], below[0]) or ()) == 1:
            return tuple(dict.fromkeys([*_atoms(term.args[0], x), *below]))
    elif term.op in ("add", "sub", "neg", "mul", "div") or (term.args and _is_whole_power(term)):
        return tuple(dict.fromkeys(atom for arg in term.args for atom in _atoms(arg, x)))
    return (term,)


def _added(parts: Iterable[tuple[int, Term]]) -> Powers:
    groups: dict[int, list[Term]] = {}
    for power, coefficient in parts:
        groups.setdefault(power, []).append(coefficient)
    sums = {power: total(groups[power]) for power in sorted(groups)}
    return {power: value for power, value in sums.items() if value != b.ZERO}


def _multiplied(left: Powers, right: Powers) -> Powers:
    return _added((i + j, product([c, d])) for i, c in left.items() for j, d in right.items())


@remembered(1 << 12)
def _powers(term: Term, atom: Term) -> Powers | None:
    """None if the term has the atom in some other way, such as in a sum that divides."""
    if term == atom:
        return {1: b.ONE}
    if not atom.free <= term.free or (atom.op != "var" and atom not in subterms(term)):
        return _added([(0, term)])
    if term.op not in ("add", "sub", "neg", "mul", "div") and not _is_whole_power(term):
        return None
    args = [powers for arg in term.args if (powers := _powers(arg, atom)) is not None]
    if len(args) < len(term.args):
        return None
    if term.op in ("add", "sub", "neg"):
        last = args.pop() if term.op != "add" else {}
        negated = [(power, combine("neg", c)) for power, c in last.items()]
        return _added([*[pair for powers in args for pair in powers.items()], *negated])
    if term.op == "mul":
        return reduce(_multiplied, args)
    count = -1 if term.op == "div" else int(term.args[1].data)
    base = args[1] if term.op == "div" else args[0]
    if count < 0:
        if len(base) != 1:
            return None
        base = {-power: combine("div", b.ONE, c) for power, c in base.items()}
    return reduce(_multiplied, [base] * abs(count), args[0] if term.op == "div" else {0: b.ONE})


def _roots(target: Term, exponent: Term) -> list[Term]:
    """The numbers with this power."""
    if target == b.ZERO or exponent == b.ONE:
        return [target]
    if exponent == num(2):
        return [b.sqrt(target), -b.sqrt(target)]
    inverse = combine("div", b.ONE, exponent)
    if exponent.sort != INT:
        return [target**inverse]
    is_odd = exponent.op == "num" and exponent.data % 2
    return [target**inverse, -((-target if is_odd else target) ** inverse)]


def _zeros(powers: Powers) -> list[Term]:
    """Those of a polynomial that has two terms, or three in even steps. 0 comes last."""
    (low, constant), *others = powers.items()
    found = []
    if len(others) == 1:
        found = _roots(combine("div", combine("neg", constant), others[0][1]), num(others[0][0] - low))
    elif len(others) == 2 and others[1][0] - low == 2 * (others[0][0] - low):
        (middle, slope), (_, square) = others
        root = b.sqrt(slope**2 - 4 * square * constant)
        values = [(root - slope) / (2 * square), (-root - slope) / (2 * square)]
        found = [zero for value in values for zero in _roots(value, num(middle - low))]
    return [*found, b.ZERO] if low > 0 else found


def _undo(term: Term, place: int, target: Term, principal: bool) -> list[Term]:
    """The values of one argument of `term` at which it equals `target`."""
    op, others = term.op, [arg for index, arg in enumerate(term.args) if index != place]
    if op == "add":
        return [combine("sub", target, b.total(others))]
    if op == "mul":
        return [combine("div", target, b.product_of(others))]
    if op == "sub":
        return [combine("sub", others[0], target) if place else total([target, others[0]])]
    if op == "div":
        return [others[0] / target if place else product([target, others[0]])]
    if op == "pow":
        return [b.log(target) / b.log(others[0])] if place else _roots(target, others[0])
    if op in FUNCTIONS:
        if inverse := FUNCTIONS[op].inverse:
            return [inverse(target)]
        return _PREIMAGES[op](target)[: 1 if principal else None] if op in _PREIMAGES else []
    if op in ("neg", "abs"):
        return [target, -target] if op == "abs" else [combine("neg", target)]
    return [] if principal or op not in _STEPS else _STEPS[op](target)


def _of_a_pair(difference: Term, first: Term, second: Term, x: Term) -> tuple[Term, Term] | None:
    """An equation between the arguments, where two logarithms, exponentials or roots balance."""
    outer = _powers(difference, first)
    inner = _powers(outer.get(0, b.ZERO), second) if outer and outer.keys() <= {0, 1} else None
    if not outer or not inner or not inner.keys() <= {0, 1} or 1 not in outer or 1 not in inner:
        return None
    (u,), (v,), c, d, rest = first.args, second.args, outer[1], inner[1], inner.get(0, b.ZERO)
    if x in c.free | d.free | rest.free:
        return None
    if first.op == "log":
        return u, v * b.exp(-rest / c)
    if rest != b.ZERO:
        return None
    return (u - v, b.log(-d / c)) if first.op == "exp" else (c**2 * u, d**2 * v)


@remembered(8192)
def solutions(left: Term, right: Term, x: Term, principal: bool = False, /) -> tuple[Term, ...]:
    """Candidates for the x at which two terms are equal.

    With `principal`, a periodic function gives one value, and a step function none.
    """
    if x not in left.free:
        return solutions(right, left, x, principal) if x in right.free else ()
    if left == x and x not in right.free:
        return (right,)
    if not is_number(left.sort) or not is_number(x.sort):
        return ()
    found = [
        root for sides in _simpler(left, right, x, principal) for root in solutions(*sides, x, principal)
    ]
    return tuple(dict.fromkeys(found))[:_MOST_SOLUTIONS]


def _simpler(left: Term, right: Term, x: Term, principal: bool) -> list[tuple[Term, Term]]:
    """Simpler equations, one of which holds where this one does."""
    if left.op == "named":
        return [(call(*left.args), right)]
    places = [index for index, arg in enumerate(left.args) if x in arg.free]
    if x not in right.free and len(places) == 1:
        return [(left.args[places[0]], target) for target in _undo(left, places[0], right, principal)]
    if right == b.ZERO and left.op == "mul":
        return [(factor, right) for factor in left.args]
    if left.op == "mul" and set(left.args) == {x, b.exp(x)} and len(left.args) == 2 and x not in right.free:
        return [(x, b.lambertw(right)), (x, b.lambertw_lower(right))]
    difference = left - right
    atoms = _atoms(difference, x)
    is_new = len(atoms) == 1 and (atoms[0] != left or x in right.free)
    if is_new and (powers := _powers(difference, atoms[0])):
        return [(atoms[0], zero) for zero in _zeros(powers)]
    if len(atoms) == 2 and atoms[0].op == atoms[1].op and atoms[0].op in ("exp", "log", "sqrt"):
        return list(filter(None, [_of_a_pair(difference, atoms[0], atoms[1], x)]))
    if left.op == "div" and x in left.args[1].free:
        return [(left.args[0], product([right, left.args[1]]))]
    return [(right, left)] if right.op == "div" and x in right.args[1].free else []


def _relations(statement: Term) -> Iterator[Term]:
    if statement.op in RELATIONS:
        yield statement
    elif statement.op in ("and", "or", "not", "implies", "iff"):
        for part in statement.args:
            yield from _relations(part)


def edges(statement: Term, x: Term) -> list[Term]:
    """The values of x at which a relation of the statement may change its truth."""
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
