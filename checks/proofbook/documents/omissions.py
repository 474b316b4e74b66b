"""A term of the left side that the right side has lost, and the reasons why it may be rightly gone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proofbook.documents.equations import Form, Premise
from proofbook.documents.nodes import AVERAGES, BINDERS, Node, is_name, node, symbols, unknowns, walk
from proofbook.documents.relations import Relation, is_value
from proofbook.documents.steps import Step

_NAMES = ("sym", "law", "opaque", "call")


class _Omission(NamedTuple):
    term: Node
    rest: Node  # the side without it
    within: tuple[str, ...]  # the operators round it, innermost first


def _omissions(tree: Node) -> Iterator[_Omission]:
    for place, term in enumerate(tree.args if tree.op == "add" else ()):
        rest = tree.args[:place] + tree.args[place + 1 :]
        yield _Omission(term, node("add", *rest) if len(rest) > 1 else rest[0], ())
    for place in range(tree.op in BINDERS, 0 if tree.op in _NAMES else len(tree.args)):
        for term, new, within in _omissions(tree.args[place]):
            whole = tree._replace(args=(*tree.args[:place], new, *tree.args[place + 1 :]))
            yield _Omission(term, whole, (*within, tree.op))


def _may_vanish(omission: _Omission, step: Step, premises: Sequence[Premise]) -> bool:
    """Sums, means and values of unknown functions are often zero for a reason that no formula states."""
    parts, letters = set(walk(omission.term)), {x.text for x in symbols(omission.term)}
    if any(part.op in (*BINDERS, *AVERAGES, "call", "opaque") for part in parts):
        return True
    for op in omission.within:
        if op in BINDERS or (op in AVERAGES and step.law_is_known):
            return bool(letters)
        if op in ("log", "exp", "sqrt"):
            break
    defined = [p.relation for p in premises if p.relation.op == "eq" and is_name(p.relation.left)]
    return not letters.isdisjoint(step.cues.zeros) or any(r.left in parts and is_value(r) for r in defined)


def speaks_of_vanishing(step: Step) -> bool:
    letters = {x.text for x in symbols(*filter(None, [step.left]))}
    return bool(step.cites or step.may_omit or step.law_is_known or letters & step.cues.zeros)


def without_a_term(step: Step, form: Form, premises: Sequence[Premise]) -> dict[Relation, Node]:
    """The step with one term of its left side struck out, for each that has no likely reason to vanish."""
    op, left, right = form.relation
    if op != "eq" or form.one_sided or step.cites or step.may_omit or (step.alone and not unknowns(right)):
        return {}
    found = [omission for omission in _omissions(left) if not _may_vanish(omission, step, premises)]
    return {Relation(op, omission.rest, right): omission.term for omission in found}


def _with_term(tree: Node, term: Node) -> Iterator[Node]:
    yield node("add", *(tree.args if tree.op == "add" else [tree]), term)
    for place in range(tree.op in BINDERS, 0 if tree.op in _NAMES else len(tree.args)):
        for new in _with_term(tree.args[place], term):
            yield tree._replace(args=(*tree.args[:place], new, *tree.args[place + 1 :]))


def with_the_term(relation: Relation, term: Node) -> Iterator[Relation]:
    """The step with the term put back, at each place of its right side."""
    return (relation._replace(right=new) for new in _with_term(relation.right, term))
