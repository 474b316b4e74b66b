"""Infers which symbols are vectors and matrices from how they are written: bold, transposed, in a trace."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from string import ascii_lowercase

from proofbook.documents.formulas.declarations import ARRAY_KINDS, FUNCTION_KINDS, MATRIX_KINDS, Declared
from proofbook.documents.formulas.nodes import (
    BINDERS,
    CONSTANTS,
    Node,
    Relation,
    head_of,
    indices,
    is_bold,
    is_capital,
    key_of,
    operation,
    parts,
    symbol,
    symbols,
    walk,
)

_T = symbol("T")
_OF_ARRAYS = ("transpose", "trace", "det", "norm", "inner")
_LIKE_OPERAND = ("expect", "variance", "covariance", *BINDERS)
# Unknown operations whose value has the shape of their first operand, and those whose value is an array.
_SHAPED = ("entry@@", "marked@@", "otimes@@", "odot@@", "circ@@", "prime@@")
_MAKE_ARRAYS = ("Hessian@@", "Matrix@@", "Jacobian@@", "diag@", "Diag@", "vec@")


def stem(tree: Node) -> str:
    """Symbols with one stem have one kind, but a vector's entry x_i is told from x by its script."""
    return key_of(head_of(tree)) + ("()" if tree.op == "call" else "")


def uses_t_as_number(sides: Sequence[Node]) -> bool:
    """Whether a T stands anywhere but in an exponent."""
    operands = [arg for part in walk(*sides) for arg in (part.args[:1] if part.op == "pow" else parts(part))]
    return _T in (*sides, *operands)


def uses_prime_as_transpose(sides: Sequence[Node]) -> bool:
    """Whether some product has X'X in it, or a primed bold symbol before another."""
    pairs = [pair for part in walk(*sides) if part.op == "mul" for pair in pairwise(part.args)]
    primed = [
        (x, y)
        for x, y in pairs
        if x.op == y.op == "sym" and x.text.endswith("'") and not y.text.endswith("'")
    ]
    return any((is_bold(x) and is_bold(y)) or (is_capital(x) and x.text[:-1] == y.text) for x, y in primed)


def with_primes_transposed(tree: Node) -> Node:
    """For a text in which a prime is a transpose. A function of one small letter keeps its derivative."""
    head = head_of(tree)
    args = tuple(map(with_primes_transposed, parts(tree))) if tree.op != "sym" else ()
    if head.text == "prime@@":
        return Node("transpose", args)
    if (
        head.op == "sym"
        and head.text.count("'") == 1
        and (tree.op == "sym" or (len(args) == 1 and (is_capital(head) or is_bold(head))))
    ):
        turned = Node("transpose", (head._replace(text=head.text[:-1]),))
        return Node("mul", (turned, *args)) if args else turned
    return tree if tree.op == "sym" else tree._replace(args=(head, *args) if tree.op == "call" else args)


def with_raised_indices(tree: Node, arrays: Container[str]) -> Node:
    """A vector has no powers, so the k of x^k counts its terms. Beside it, so does that of f_best^k."""
    if not tree.args:
        return tree
    tree = tree._replace(args=tuple(with_raised_indices(arg, arrays) for arg in tree.args))
    base, exponent = tree.args[0], tree.args[-1]
    if tree.op != "pow" or base.op != "sym" or base in CONSTANTS or exponent == _T:
        return tree
    is_numbered = f"{base.text}^" in arrays
    if is_capital(base) and not is_numbered:
        return tree
    is_count = (
        all(part.op in ("sym", "num", "add", "neg") for part in walk(exponent)) and exponent.op != "neg"
    )
    is_labelled = any(index.op == "label" and not index.args for index in indices(base))
    is_vector = is_numbered or is_bold(base) or (stem(base) in arrays and exponent.op != "num")
    is_vector |= is_labelled and any(f"^{x.text}" in arrays for x in symbols(exponent))
    return (
        base._replace(args=(*base.args, Node("upper", (exponent,))))
        if is_count and is_vector and exponent.text != "2"
        else tree
    )


def with_transposes(tree: Node, t_is_number: bool, declared: Declared) -> Node:
    """A raised T is a transpose, unless T is a number elsewhere and the base is not plainly an array."""
    if not tree.args:
        return tree
    tree = tree._replace(args=tuple(with_transposes(arg, t_is_number, declared) for arg in tree.args))
    if tree.op != "pow" or tree.args[1] != _T:
        return tree
    base = tree.args[0]
    plain = any(is_bold(x) or x.op == "gradient" or declared.says(x, *ARRAY_KINDS) for x in walk(base))
    terms = base.args if base.op == "add" else [base]
    has_number = base in CONSTANTS or any(term.op == "num" for term in terms)
    is_power = t_is_number or has_number or declared.mentions(_T)
    return Node("transpose", (base,)) if plain or not is_power else tree


def with_unknown_norms(tree: Node, is_bare_one_unknown: bool, declared: Declared) -> Node:
    """Nor is the p-norm of a function, or of a random number, that of a vector."""
    if not tree.args or tree.op in ("sym", "law", "opaque"):
        return tree
    tree = tree._replace(args=tuple(with_unknown_norms(x, is_bare_one_unknown, declared) for x in tree.args))
    if tree.op != "norm":
        return tree
    operand, *order = tree.args
    terms = [x.args[0] if x.op == "neg" else x for x in (operand.args if operand.op == "add" else [operand])]
    numbers = [x for x in terms if x.op == "sym" and not is_bold(x) and not declared.says(x, *ARRAY_KINDS)]
    is_of_draws = bool(order) and not any(x.text in ascii_lowercase for x in numbers)
    kinds = (*FUNCTION_KINDS, "random") if is_of_draws else FUNCTION_KINDS
    if any(declared.says(x, *kinds) for x in numbers) or (
        is_bare_one_unknown and not order and not tree.text
    ):
        kind = "".join(x.text or r"\infty" for x in order) or tree.text
        return operation("norm", operand, Node("opaque", (), kind))
    return tree


def _is_a_vector(tree: Node, declared: Declared) -> bool:
    if tree.op in ("add", "neg"):
        return all(_is_a_vector(term, declared) for term in tree.args)
    is_marked = is_bold(tree) and tree.text[0].islower() and not declared.says(tree, *MATRIX_KINDS)
    return tree.op == "sym" and (is_marked or declared.says(tree, "vector"))


def with_dot_products(tree: Node, declared: Declared) -> Node:
    """Two vectors that end a product, with only numbers before them, make their inner product."""
    if not tree.args or tree.op in ("sym", "law", "opaque"):
        return tree
    tree = tree._replace(args=tuple(with_dot_products(arg, declared) for arg in tree.args))
    if tree.op != "mul" or not all(_is_a_vector(factor, declared) for factor in tree.args[-2:]):
        return tree
    numbers, dot = tree.args[:-2], Node("inner", tree.args[-2:])
    if any(x.op in _OF_ARRAYS or is_capital(x) or _is_a_vector(x, declared) for x in walk(*numbers)):
        return tree
    return tree._replace(args=(*numbers, dot)) if numbers else dot


def with_unknown_inner_products(tree: Node) -> Node:
    """For a text whose inner product is not the dot product."""
    tree = tree._replace(args=tuple(map(with_unknown_inner_products, tree.args)))
    return operation("inner", *tree.args) if tree.op == "inner" else tree


class Arrays:
    """`stems` are taken as arrays. Those that are `certain` may not turn out to be numbers."""

    def __init__(
        self,
        relations: Sequence[Relation],
        declared: Declared,
        hinted: Iterable[str] = (),
        is_loose: bool = False,
    ) -> None:
        self.declared, self.is_loose = declared, is_loose
        everything = list(walk(*[side for relation in relations for side in relation.sides]))
        names = [part for part in everything if part.op in ("sym", "call")]
        self.certain = {stem(x) for x in names if is_bold(x) or declared.says(x, *ARRAY_KINDS)}
        self.certain |= {stem(p.args[0]) for p in everything if p.op == "transpose" and p.args[0].op == "sym"}
        self.certain |= {stem(x) for x in names if head_of(x).text == "Hessian@@"}
        self.certain -= {"zerobm"}
        undeclared = {stem(x) for x in names if not declared.says(x, "real", "integer")}
        self.stems = self.certain | {"zerobm"} | (undeclared & set(hinted))
        self.stems |= {
            stem(x)
            for x in names
            if x.op == "call" and (is_bold(x.args[0]) or x.args[0].text in _MAKE_ARRAYS)
        }
        calls = [x for x in names if x.op == "call" and len(x.args) == 2 and declared.says(x)]
        size = -1
        while size != len(self.stems):
            size = len(self.stems)
            for part in everything:
                self._learn(part)
            for relation in relations:
                self._agree(relation.sides if relation.op in ("eq", "ne") else ())
            for head in {call.args[0].text for call in calls}:
                self._agree(
                    [call.args[1] for call in calls if call.args[0].text == head and call.args[1].op != "num"]
                )

    def _learn(self, tree: Node) -> None:
        if tree.op in _OF_ARRAYS:
            for operand in tree.args[: 2 if tree.op == "inner" else 1]:
                self._require(operand)
        elif tree.op == "add":
            self._agree(tree.args)
        elif tree.op == "call" and tree.args[0].text in _SHAPED[1:] and self.is_array(tree.args[1]):
            self.stems.add(stem(tree))
        elif tree.op == "mul" and any(map(self.is_array, tree.args)):
            for factor in tree.args:
                if self._could_be_matrix(factor) and (self.is_loose or self._has_room_for_a_matrix(tree)):
                    self._require(factor)
            arrays = [index for index, factor in enumerate(tree.args) if self.is_array(factor)]
            last = tree.args[-1]
            follows = arrays and arrays[-1] == len(tree.args) - 2 and not self._is_column(tree.args[-2])
            is_guess = self.declared.says(tree.args[-2]) and last != symbol("I")
            if (
                follows
                and last.op in ("sym", "add", "expect", "gradient")
                and self.is_array(tree)
                and not is_guess
            ):
                self._require(last)

    def _has_room_for_a_matrix(self, product: Node) -> bool:
        """Beside declared or bold arrays alone, a plain capital such as L or T is a number."""
        names = [x for x in walk(product) if x.op == "sym" and self.is_array(x)]
        marked = [x for x in names if is_bold(x) or self.declared.says(x, *ARRAY_KINDS)]
        return (
            len(marked) < len(names)
            or any(p.op == "transpose" for p in product.args)
            and not any(map(is_capital, marked))
        )

    def _agree(self, terms: Sequence[Node]) -> None:
        if any(map(self.is_array, terms)):
            for term in terms:
                self._require(term)

    def _could_be_matrix(self, tree: Node) -> bool:
        if tree.op == "pow":
            return tree.args[1].op == "neg" and self._could_be_matrix(tree.args[0])
        if tree.op in ("add", "mul", "neg"):
            return (all if tree.op == "add" else any)(map(self._could_be_matrix, tree.args))
        is_number = self.declared.mentions(tree) and not self.declared.says(tree, *ARRAY_KINDS)
        return is_capital(tree) and "@" not in tree.text and tree.text != "N" and not is_number

    def _require(self, tree: Node) -> None:
        if tree.op in ("sym", "call"):
            is_number = (
                self.declared.says(tree, "integer", "real", "convex", "concave") or stem(tree) == "norm@@()"
            )
            if not is_number and tree not in CONSTANTS[1:]:
                self.stems.add(stem(tree))
        elif tree.op in ("add", "neg"):
            for term in tree.args:
                self._require(term)
        elif tree.op in ("div", "pow"):
            self._require(tree.args[0])
        elif tree.op == "gradient":
            self._require(tree.args[0].args[-1])
        elif tree.op == "slope":
            self._require(tree.args[0])
        elif tree.op in ("expect", *BINDERS):
            self._require(tree.args[1])
        elif tree.op == "mul" and not any(map(self.is_array, tree.args)):
            capitals = [factor for factor in tree.args if self._could_be_matrix(factor)]
            self._require((capitals or tree.args)[-1])

    def _is_column(self, tree: Node) -> bool:
        if tree.op in ("sym", "call"):
            is_small = stem(tree)[0].islower() and not self.declared.says(tree, *MATRIX_KINDS)
            return is_small or self.declared.says(tree, "vector")
        if tree.op in ("add", "neg"):
            return any(map(self._is_column, tree.args))
        if tree.op == "mul":
            return any(map(self._is_column, [factor for factor in tree.args if self.is_array(factor)][-1:]))
        if tree.op in ("div", "expect", "sum"):
            return self._is_column(tree.args[0 if tree.op == "div" else 1])
        return tree.op in ("gradient", "slope")

    def is_array(self, tree: Node) -> bool:
        """Whether a tree is a vector or a matrix, by what is known so far."""
        if tree.op in ("sym", "call"):
            return stem(tree) in self.stems
        if tree.op in ("add", "neg"):
            return any(map(self.is_array, tree.args))
        if tree.op in ("div", "pow"):
            return self.is_array(tree.args[0])
        if tree.op == "gradient":
            return self.is_array(tree.args[0].args[-1])
        if tree.op in ("slope", "derivative") and self.is_array(tree.args[0]):
            return True
        if tree.op in _LIKE_OPERAND:
            return self.is_array(tree.args[1])
        if tree.op == "mul":
            arrays = [factor for factor in tree.args if self.is_array(factor)]
            if not arrays:
                return False
            starts_with_row = arrays[0].op == "transpose" and self._is_column(arrays[0].args[0])
            return not (starts_with_row and self._is_column(arrays[-1]))
        return tree.op in ("transpose", "matrix")
