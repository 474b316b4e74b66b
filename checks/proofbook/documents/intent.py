"""What the shape of a step shows of its purpose: some steps do no algebra, and only apply a fact."""

from __future__ import annotations

import math
from collections import Counter

from proofbook.documents.equations import Form
from proofbook.documents.nodes import Node, is_name, mentions, unknowns, walk
from proofbook.documents.steps import Step

_NAMES = ("sym", "call", "law", "opaque")


def _changed(left: Node, right: Node) -> tuple[list[Node], list[Node]]:
    """The terms that go and those that come, at the one place where two sides differ."""
    if (left.op, len(left.args)) == (right.op, len(right.args)) and left.op not in _NAMES:
        differing = [pair for pair in zip(left.args, right.args, strict=True) if pair[0] != pair[1]]
        if len(differing) == 1:
            return _changed(*differing[0])
    before, after = (Counter(side.args if side.op == "add" else [side]) for side in (left, right))
    return list((before - after).elements()), list((after - before).elements())


def _is_quantity(term: Node) -> bool:
    base = term.args[0] if term.op == "pow" and term.args[1].op == "num" else term
    return is_name(base.args[0] if base.op == "norm" else base)


def applies_a_fact(step: Step, form: Form) -> str:
    """Nobody writes a step that copies a formula but for one place, unless something is known of it."""
    if step.op != "eq" or step.left is None or step.right is None:
        return ""
    gone, come = _changed(step.left, step.right)
    about = [x for term in gone for x in unknowns(term)]
    if not about:
        return "it only strikes out a constant" if gone and not come and step.may_omit else ""
    if all(map(step.declared.mentions, about)) or form.unknowns.isdisjoint(about):
        return ""
    if not come:
        return "it only strikes out a term, which may be known to be zero"
    if len(about) == len(set(about)) and all(map(_is_quantity, gone)):
        return "it only puts in a value, which may be known"
    return ""


def _degree(tree: Node, x: Node) -> float:
    if not mentions(tree, x) or tree == x:
        return tree == x
    if tree.op in ("add", "neg", "mul", "trace", "transpose"):
        return (sum if tree.op == "mul" else max)(_degree(arg, x) for arg in tree.args)
    if tree.op == "pow" and tree.args[1].op == "num" and tree.args[1].text.isdigit():
        return _degree(tree.args[0], x) * int(tree.args[1].text)
    return _degree(tree.args[0], x) if tree.op == "div" and not mentions(tree.args[1], x) else math.inf


def carries_its_remainder(form: Form) -> bool:
    """Both sides end in the same O(x^k) after terms of lower degree, so the remainder can absorb none."""
    _, left, right = form.relation
    if left.op != "add" or right.op != "add" or (remainder := left.args[-1]) != right.args[-1]:
        return False
    if remainder.op != "call" or remainder.args[0].text != "O@" or remainder.args[1].op != "pow":
        return False
    x, terms = remainder.args[1].args[0], (*left.args[:-1], *right.args[:-1])
    order = _degree(remainder.args[1], x)
    is_plain = x.op == "sym" and not any(
        part.text in ("O@", "const@") for t in walk(*terms) for part in (t, *t.args[:1])
    )
    return is_plain and max(_degree(term, x) for term in terms) < order < math.inf
