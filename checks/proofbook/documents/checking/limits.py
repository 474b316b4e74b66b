"""States what an O(.), an o(.) or a limit superior claims as limits that the engine can take."""

from __future__ import annotations

import re
from typing import NamedTuple

from proofbook.documents.formulas.nodes import (
    COUNTS,
    ONE,
    ORDERS_OF_GROWTH,
    ZERO,
    Node,
    Relation,
    flattened,
    head_of,
    key_of,
    mentions,
    node,
    plain_name,
    symbols,
    unknowns,
    walk,
)
from proofbook.documents.formulas.relations import from_statement
from proofbook.documents.scopes.steps import HYPOTHESIS, LAPSED, StepProblem

BIG, LITTLE, SOFT = ORDERS_OF_GROWTH[:3]
SMALL = ("epsilon", "varepsilon", "delta", "eta", "h")
_LARGE = (*COUNTS, "k")
_TO_INFINITY = re.compile(r"_\{\\bullet \\to (\+ )?\\infty \}")
_TWO, _LOGARITHMS, _INFINITY = Node("num", (), "2"), Node("num", (), "8"), node("oo")


class InTheLimit(NamedTuple):
    """The step follows if the limits in `relation` exist and it holds, as `note` says."""

    relation: Relation
    note: str


def _terms(side: Node) -> tuple[Node, ...]:
    return side.args if side.op == "add" else (side,)


def _total(terms: list[Node]) -> Node:
    return node("add", *terms) if terms[1:] else terms[0] if terms else ZERO


def _remainder(term: Node) -> Node | None:
    """The O(g) of a term such as -2 O(g)."""
    term = term.args[0] if term.op == "neg" else term
    term = term.args[-1] if term.op == "mul" and not any(map(unknowns, term.args[:-1])) else term
    return term if term.op == "call" and term.args[0].text in ORDERS_OF_GROWTH else None


def _parted(side: Node) -> tuple[Node, list[Node]]:
    """A side without its remainders, and those."""
    terms = _terms(side)
    return _total([term for term in terms if not _remainder(term)]), [*filter(None, map(_remainder, terms))]


def _has_a_remainder(*trees: Node) -> bool:
    return any(head_of(part).text in ORDERS_OF_GROWTH for part in walk(*trees))


def without_remainders(relation: Relation) -> Relation | None:
    """What is left to show, if the right side has each remainder of the left."""
    (left, before), (right, after) = map(_parted, relation.sides)
    is_absorbed = after and set(before) <= set(after) and relation.op in ("eq", "le", "ge")
    return Relation(relation.op, left, right) if is_absorbed and not _has_a_remainder(left, right) else None


def _as_limit(tree: Node) -> Node:
    """A limit superior is the limit where there is one, and what is added to it may stand under it."""
    tree = tree._replace(args=tuple(map(_as_limit, tree.args)))
    if (
        tree.op == "operator"
        and tree.text in ("limsup", "liminf")
        and _TO_INFINITY.fullmatch(tree.args[2].text)
    ):
        return node("limit", *tree.args[:2], _INFINITY)
    if tree.op == "add" and tree.args[0].op == "limit":
        (x, body, end), rest = tree.args[0].args, tree.args[1:]
        if not any(mentions(term, x) for term in rest):
            return tree.args[0]._replace(args=(x, node("add", *_terms(body), *rest), end))
    return tree


def limiting(relation: Relation) -> Relation | None:
    """The step with plain limits, if it has a remainder or compares a limit with something."""
    found = Relation(relation.op, *map(_as_limit, relation.sides))
    has_limit = relation.op != "eq" and any(side.op == "limit" for side in found.sides)
    return found if has_limit or _has_a_remainder(relation.right) else None


def _counted(tree: Node) -> Node:
    """With each sum of equal terms as a product, since its length is to be a real number."""
    tree = tree._replace(args=tuple(map(_counted, tree.args)))
    if tree.op != "sum" or mentions(tree.args[1], tree.args[0]) or tree.args[2] not in (ZERO, ONE):
        return tree
    _, term, low, high = tree.args
    return flattened(node("mul", high if low == ONE else node("add", high, ONE), term))


def as_limits(relation: Relation, problem: StepProblem) -> InTheLimit | None:
    """None if it is not clear what tends to what."""
    op, left, right = relation.op, *map(_counted, relation.sides)
    if not _has_a_remainder(left, right):
        return InTheLimit(
            Relation(op, left, right), "each limit exists, and the other symbols are held fixed"
        )
    (left, before), (right, after) = _parted(left), _parted(right)
    kinds = {x.args[0].text for x in (*before, *after)}
    if op not in ("eq", "le", "ge") or len(after) != 1 or _has_a_remainder(left, right):
        return None
    kind, size = after[0].args[0].text, after[0].args[1]
    if not kinds <= {BIG, LITTLE, kind} or kind not in (BIG, LITTLE, SOFT):
        return None
    parts = [(node("add", left, node("neg", right)), kind == LITTLE)]
    parts += [(x.args[1], kind == LITTLE and x.args[0].text != LITTLE) for x in before]
    moving = _moving(size, [part for part, _ in parts], kind == LITTLE)
    if not moving or not _move_freely(moving, relation, problem) or (moving[1:] and _mixes(left, size)):
        return None
    claims = [_compared(part, size, x, vanishes, kind == SOFT) for x in moving for part, vanishes in parts]
    ends = [f"{plain_name(x)} to {'0' if x.text in SMALL else 'infinity'}" for x in moving]
    whole = from_statement(node("and", *claims) if claims[1:] else claims[0])
    return InTheLimit(whole, f"the remainder is for {', or '.join(ends)}, with the other symbols held fixed")


def _moving(size: Node, parts: list[Node], is_little: bool) -> list[Node]:
    """An O(.) bounds the dependence on each symbol in it. An o(.), or an O(1), has one count or step size."""
    own = symbols(size) or symbols(*parts)
    plain = [x for x in own if x.text in (*_LARGE, *SMALL) and not x.args]
    if symbols(size) and not is_little:
        return own if plain and not any(x.args for x in own) else []
    lengths = [x for x in plain if x.text in ("n", "T")]
    return next((found for found in (plain, lengths) if len(found) == 1), [])


def _move_freely(moving: list[Node], step: Relation, problem: StepProblem) -> bool:
    """Whether the text sends them nowhere else, and ties them to no other symbol of the step."""
    own = set(symbols(*step.sides))
    for key, source in problem.wording.strays:
        end = re.search(r"\\(?:to|rightarrow)\b\s*\+?(.*)", source)
        is_usual = end and end[1].strip("^+{} ") == ("0" if key in SMALL else r"\infty")
        tends = end and source.lstrip("\\").startswith(key) and key in map(key_of, own)
        if tends and not (is_usual and key in map(key_of, moving)):
            return False
    supposed = [fact.relation for fact in problem.facts if fact.origin in (HYPOTHESIS, LAPSED)]
    tied = [own.intersection(symbols(*relation.sides)) for relation in supposed]
    return not any(len(group) > 1 and not group.isdisjoint(moving) for group in tied)


def _mixes(left: Node, size: Node) -> bool:
    """Whether what holds as each symbol moves alone may fail as they move together, as nd = O(n + d) does."""
    divisors = [part.args[1] for part in walk(left) if part.op == "div"]
    joints = [part for part in walk(size, *divisors) if part.op in ("add", "max")]
    joints += [part for part in walk(left, size) if part.op == "min"]
    return any(len({*symbols(part)}) > 1 for part in joints)


def _compared(part: Node, size: Node, x: Node, vanishes: bool, is_soft: bool) -> Node:
    size = node("mul", size, node("pow", node("log", x), _LOGARITHMS)) if is_soft else size
    end, side = (ZERO, "+") if x.text in SMALL else (_INFINITY, "")
    limit = Node("limit", (x, flattened(node("div", part, size)), end), side)
    # A square is not negative, so the second only says that the limit exists.
    return (
        Node("rel", (limit, ZERO), "eq") if vanishes else Node("rel", (node("pow", limit, _TWO), ZERO), "ge")
    )
