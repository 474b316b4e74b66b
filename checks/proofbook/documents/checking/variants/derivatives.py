"""Takes derivatives inside sums, means and formulas, as far as the unknown functions."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from proofbook.documents.checking.dependence import held_fixed
from proofbook.documents.checking.variants.base import Variant, parts_of, product, rewritten
from proofbook.documents.formulas.nodes import (
    CONSTANTS,
    ONE,
    SLOPES,
    ZERO,
    Node,
    Relation,
    head_of,
    is_bold,
    is_capital,
    key_of,
    keys_in,
    mentions,
    node,
    plain_name,
    symbols,
    walk,
)
from proofbook.documents.formulas.ranges import shifted
from proofbook.documents.scopes.ledger import keys_of
from proofbook.documents.scopes.meanings import hides
from proofbook.documents.scopes.steps import StepProblem
from proofbook.documents.scopes.traits import Trait
from proofbook.documents.source.tokens import Unread

_LINEAR = ("sum", "integral", "expect", "total")
_OF_ARRAYS = ("transpose", "inner", "trace")
_TWO = Node("num", (), "2")


class _Differentiator:
    """In one variable. Raises `Unread` where no rule surely applies."""

    def __init__(self, op: str, x: Node, problem: StepProblem, has_arrays: bool) -> None:
        self.op, self.x, self.has_arrays = op, x, has_arrays
        self.problem, self.has_a_mean = problem, False

    def is_constant(self, tree: Node) -> bool:
        return not mentions(tree, self.x)

    def needs_a_fixed_law(self, mean: Node) -> None:
        """Whatever the text says of what is drawn may tie it to the variable."""
        wording, drawn = self.problem.wording, keys_in(mean) - {key_of(self.x)}
        drawn |= {key_of(y) for y in walk(mean.args[0], scripts=True) if y.op == "sym"}
        said = {key for key, _ in (*wording.strays, *wording.remarks)}
        ties = [f.relation for f in self.problem.facts if mean not in walk(*f.relation.sides)]
        said = said.union(*[keys for keys in map(keys_of, ties) if key_of(self.x) in keys])
        if not said.isdisjoint(drawn - {key_of(call.args[0]) for call in walk(mean) if call.op == "call"}):
            raise Unread("its distribution may vary")
        self.has_a_mean = True

    def needs_numbers(self, *trees: Node) -> None:
        noncommuting = self.problem.wording.having(Trait.NONCOMMUTING)
        heads = [head_of(part) for part in walk(*trees) if part.op == "call" or part.op in _OF_ARRAYS]
        if any(x.op != "sym" or is_bold(x) or key_of(x) in noncommuting for x in heads):
            raise Unread("it may be an array")
        if self.has_arrays and any(map(is_capital, heads)):
            raise Unread("it may be a matrix")

    def of(self, tree: Node) -> Node:
        if tree == self.x and self.op == "derivative":
            return ONE
        if self.is_constant(tree):
            return ZERO
        if tree.op in ("add", "neg"):
            terms = [found for found in map(self.of, tree.args) if found != ZERO]
            return tree._replace(args=tuple(terms)) if tree.op == "neg" or terms[1:] else terms[0]
        if tree.op in _LINEAR and tree.text in ("", "sum", "integral"):
            if not all(map(self.is_constant, (tree.args[0], *tree.args[2:]))) or tree.args[0] == self.x:
                raise Unread("its range or its distribution varies")
            if tree.op == "expect":
                self.needs_a_fixed_law(tree)
            return tree._replace(args=(tree.args[0], self.of(tree.args[1]), *tree.args[2:]))
        if tree.op == "mul" or (tree.op in _OF_ARRAYS and self.op == "derivative"):
            return self._of_a_product(tree)
        return self._of_a_call(tree) if tree.op == "call" else self._of_a_function(tree)

    def _of_a_product(self, tree: Node) -> Node:
        if self.op == "slope":
            self.needs_numbers(tree)
        varying = [place for place, factor in enumerate(tree.args) if not self.is_constant(factor)]
        terms = [
            tree._replace(args=(*tree.args[:place], self.of(tree.args[place]), *tree.args[place + 1 :]))
            for place in varying
        ]
        return node("add", *terms) if terms[1:] else terms[0]

    def _of_a_function(self, tree: Node) -> Node:
        inner, *rest = tree.args or (tree,)
        if tree.op == "pow" and inner.op == "norm" and rest == [_TWO] and len(inner.args) == 1:
            return node("mul", _TWO, node("inner", inner.args[0], self._along(inner.args[0])))
        self.needs_numbers(tree)
        if tree.op == "exp" or (tree.op == "pow" and inner == CONSTANTS[0]):
            return node("mul", tree, self.of(tree.args[-1]))
        if tree.op == "pow" and self.is_constant(rest[0]):
            return node("mul", rest[0], node("pow", inner, shifted(rest[0], -1)), self.of(inner))
        if tree.op == "div":
            quotient = node("div", self.of(inner), rest[0])
            if self.is_constant(rest[0]):
                return quotient
            change = node(
                "neg", node("div", node("mul", inner, self.of(rest[0])), node("pow", rest[0], _TWO))
            )
            return change if self.is_constant(inner) else node("add", quotient, change)
        if tree.op in ("log", "sqrt"):
            return node("div", self.of(inner), inner if tree.op == "log" else node("mul", _TWO, tree))
        raise Unread("its derivative is not known")

    def _along(self, array: Node) -> Node:
        if self.op != "derivative":
            raise Unread("its gradient is a matrix")
        return self.of(array)

    def _of_a_call(self, call: Node) -> Node:
        head, *arguments = call.args
        if "@@" in head.text or hides(call, self.x):
            raise Unread("its derivative is not known")
        if self.op == "slope" or len(arguments) > 1 or mentions(head, self.x):
            is_last = (
                self.op == "slope"
                and arguments[-1] == self.x
                and not mentions(product(call.args[:-1]), self.x)
            )
            return node("gradient", call) if is_last else node(self.op, self.x, call)
        primed = call._replace(args=(head._replace(text=f"{head.text}'"), *arguments))
        if arguments[0] == self.x:
            return primed
        inner = self.of(arguments[0])
        return node("inner", node("gradient", call), inner) if self.has_arrays else node("mul", primed, inner)


def _as_slope(tree: Node) -> Node:
    """A dot or a bare nabla, with its variable."""
    head = head_of(tree)
    if head.text == "nabla@@" and len(tree.args) == 2 and len(symbols(tree)) == 1:
        return node("slope", *symbols(tree), tree.args[1])
    if (
        tree.op == "call"
        and head.text.endswith("dot")
        and not head.args
        and tree.args[1:] == (Node("sym", (), "t"),)
    ):
        return node(
            "derivative", tree.args[1], tree._replace(args=(head._replace(text=head.text[:-3]), tree.args[1]))
        )
    return tree


def as_differentiated(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """The kernel differentiates formulas. This is for those that have unknown functions in them."""
    has_arrays = any(x.op in (*_OF_ARRAYS, "norm", "gradient") for x in parts_of(relations[:1]))
    notes = dict[str, None]()

    def worked_out(written: Node) -> Node:
        tree = _as_slope(written)
        if tree.op not in SLOPES or len(tree.args) > 2 or tree.args[0].op != "sym":
            return written
        x, operand = tree.args
        if not any(part.op == "call" and mentions(part, x) for part in walk(operand)):
            return written
        rules, fixed = _Differentiator(tree.op, x, problem, has_arrays), held_fixed(x, problem, operand)
        with suppress(Unread):
            if fixed is not None:
                found = rules.of(operand)
                fixed += [f"the distribution does not depend on {plain_name(x)}"] if rules.has_a_mean else []
                notes.update(dict.fromkeys(fixed))
                return found
        return written

    note = "the rules of differentiation apply, also under sums and means (the proof does not check them)"
    found = rewritten(relations, worked_out, note)
    return found and found._replace(notes=(note, *notes))
