"""Gives each symbol and unknown function its variable, with the indices and outcomes that it depends on."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from proofbook.documents.algebra import MISFIT, UNIT, Algebra, Value, sort_of_shape
from proofbook.documents.declarations import Declarations
from proofbook.documents.nodes import ONE, Node, bound_in, is_capital, mentions, node, symbol, symbols, walk
from proofbook.documents.shapes import Arrays, stem
from proofbook.documents.source.tokens import Unread
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.latex_names import name_to_latex, text_to_latex
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, var

MAX_SHOWN_ARGUMENTS = 9
_SEPARATORS = {"|": r" \mid ", ",": ", ", ";": "; "}


@dataclass(frozen=True)
class Style:
    """The choices that a formula leaves open."""

    finite: bool = False  # integrals, series and means are taken as finite sums
    symmetric: bool = False  # each square matrix is
    only_capitals_vary: bool = False  # under an expectation
    strict: bool = False  # only what is declared is an integer, and nothing is stood in for
    hinted: frozenset[str] = frozenset()  # the stems to take as arrays
    formulas: tuple[tuple[Node, Node], ...] = ()  # what earlier equations say that a symbol is


@dataclass(frozen=True)
class Draw:
    """The outcome of an enclosing expectation."""

    law: Node
    outcome: Term
    tag: str
    parameters: tuple[Term, ...] = ()


@dataclass
class Scope:
    bound: dict[Node, Value] = field(default_factory=dict)
    draws: tuple[Draw, ...] = ()


@lru_cache(maxsize=4096)
def plain_name(tree: Node) -> str:
    """As in sympy: `muhat`, `x_ip1`, `x__k`."""
    if tree.op == "sym":
        name = tree.text.replace("@", "").rstrip("'")
        primes = "'" * tree.text.count("'")
        return name + "".join(map(plain_name, tree.args)) + primes
    if tree.op in ("lower", "upper"):
        return ("_" if tree.op == "lower" else "__") + "".join(map(plain_name, tree.args))
    if tree.op in ("add", "neg"):
        parts = [plain_name(arg) for arg in tree.args]
        signed = [part if arg.op == "neg" else "p" + part for part, arg in zip(parts, tree.args, strict=True)]
        return "m" + parts[0] if tree.op == "neg" else parts[0] + "".join(signed[1:])
    inner = "" if tree.op == "label" else "".join(map(plain_name, tree.args))
    return re.sub(r"[^A-Za-z0-9]", "", tree.text + inner)


@lru_cache(maxsize=4096)
def _latex(head: Node) -> str:
    if head.args[-1:] == (node("upper", node("neg", ONE)),):
        return f"{{{_latex(head._replace(args=head.args[:-1]))}}}^{{-1}}"
    return name_to_latex(plain_name(head))


def _family(tree: Node) -> tuple[object, ...]:
    return tree.text, *[(script.op, len(script.args)) for script in tree.args]


def _indices(tree: Node) -> list[Node]:
    return [index for script in tree.args for index in script.args]


def letter(tree: Node) -> str:
    return tree.text.removesuffix("bm") or tree.text


class Names:
    """`notes` are the assumptions that were made about undeclared symbols."""

    def __init__(
        self, sides: Sequence[Node], others: Sequence[Node], declared: Declarations, style: Style
    ) -> None:
        self.declared, self.style, self.algebra = declared, style, Algebra()
        self.arrays = Arrays(sides, declared, style.hinted)
        self.arrays.stems = self.arrays.stems.union(*[Arrays([side], declared).stems for side in others])
        everything = list(walk(*sides, *others))
        bound = bound_in(*sides)
        heads = [
            part.args[0] if part.op == "call" else part for part in everything if part.op in ("sym", "call")
        ]
        self.families = {_family(x) for x in heads if x not in bound and any(mentions(x, i) for i in bound)}
        self.whole = {stem(x) for part in everything for arg in _whole_arguments(part) for x in _terms(arg)}
        self.whole = set() if style.strict else self.whole
        self.sizes = {_indices(x)[0]: x for x in heads if self.is_identity(x) and len(_indices(x)) == 1}
        self.variables: dict[object, Term] = {}
        self.symbols: dict[Term, Node] = {}
        self.notes: dict[str, None] = {}
        self.occurrences = 0

    def is_identity(self, tree: Node) -> bool:
        return tree.op == "sym" and letter(tree) == "I" and stem(tree) in self.arrays.stems

    def variable(self, key: object, name: str, sort: Sort, source: Node | None = None) -> Term:
        """Different keys never share a name."""
        if (key, sort) not in self.variables:
            while any(old.name == name for old in self.variables.values()):
                name += "'"
            self.variables[key, sort] = var(name, sort)
        if source is not None:
            self.symbols[self.variables[key, sort]] = source
        return self.variables[key, sort]

    def shape(self, tree: Node, key: object) -> tuple[Sort, Sort]:
        if stem(tree) not in self.arrays.stems:
            return UNIT, UNIT
        says = self.declared.says
        rows, columns = (self.algebra.dimension((key, side)) for side in range(2))
        is_matrix = says("matrix", tree) or says("positive definite", tree)
        if says("positive definite", tree):
            self.algebra.equate(rows, columns)
        if says("vector", tree) or (tree.op == "sym" and not is_capital(tree) and not is_matrix):
            columns = UNIT
        has_collapsed = rows == UNIT or (is_matrix and columns == UNIT)
        if has_collapsed and tree.op == "sym" and stem(tree) in self.arrays.certain:
            raise Unread(MISFIT)
        return rows, columns

    def _sort(self, tree: Node, shape: tuple[Sort, Sort]) -> Sort:
        sort, name = sort_of_shape(*shape), plain_name(tree)
        if sort.kind == "matrix" and shape[0] == shape[1] and tree.op == "sym":
            if self.declared.says("positive definite", tree):
                return s.symmetric(shape[0])
            if self.style.symmetric:
                self.notes[f"{name} is symmetric"] = None
                return s.symmetric(shape[0])
        if sort != s.REAL:
            return sort
        if stem(tree) in self.arrays.certain:
            raise Unread(MISFIT)
        if stem(tree) in self.whole and not self.declared.says("integer", tree):
            self.notes[f"{name} is an integer"] = None
        return s.INT if stem(tree) in self.whole or self.declared.says("integer", tree) else s.REAL

    def constant(self, tree: Node) -> Value | None:
        """Euler's number, pi, an identity matrix or a zero array."""
        if tree in (symbol("e"), symbol("pi")) and stem(tree) not in self.arrays.stems:
            is_variable = any(subject == tree for _, subject in self.declared.kinds)
            return None if is_variable else Value(b.EULER if tree.text == "e" else b.PI)
        if tree in self.sizes and tree.op == "sym":
            size = self.algebra.dimension(self.sizes[tree])
            return None if size == UNIT else Value(Term("dim", (), size))
        if not (self.is_identity(tree) or tree.text == "zerobm"):
            return None
        self.occurrences += 1
        rows = self.algebra.dimension(tree if tree.args else self.occurrences)
        if tree.text != "zerobm":
            return Value(b.ONE if rows == UNIT else Term("identity", (), rows))
        sort = sort_of_shape(rows, self.algebra.dimension(-self.occurrences))
        return Value(b.ZERO) if sort == s.REAL else Value(Term("zero", (), sort), rows == UNIT)

    def depends(self, tree: Node, variable: Node, depth: int = 3) -> bool:
        """Whether a symbol varies with a variable that it does not show: p_j with p, or y = x^2 with x."""
        if tree.op != "sym" or variable.op != "sym" or tree == variable:
            return False
        if letter(tree) == letter(variable):
            is_entry = _family(tree) in self.families or any(
                index.text in tuple("ijk") for index in _indices(tree)
            )
            return (
                is_entry
                or not tree.args
                or stem(variable) in self.arrays.stems
                and not is_capital(tree)
                and tree.text != variable.text
            )
        formulas = [value for name, value in self.style.formulas if name == tree] if depth else []
        inside = [x for value in formulas for x in symbols(value) if x not in bound_in(value)]
        return any(x == variable or self.depends(x, variable, depth - 1) for x in inside)

    def value(
        self,
        tree: Node,
        arguments: Sequence[Value],
        hidden: Sequence[Term],
        tag: str,
        index: Callable[[Node], Term],
    ) -> Value:
        """A symbol, or an unknown function at its arguments. Its `hidden` arguments are not shown."""
        head = tree.args[0] if tree.op == "call" else tree
        template, name, shown = _latex(head), plain_name(head), list[Term]()
        key: tuple[object, ...] = (head,)
        if _family(head) in self.families:
            shown = [index(place) for place in _indices(head)]
            name, key = plain_name(head._replace(args=())), _family(head)
            marks = iter(range(1, len(shown) + 1))
            scripts = {script.op: ",".join(f"#{next(marks)}" for _ in script.args) for script in head.args}
            template = name_to_latex(name, index=scripts.get("lower", ""))
            template = f"{{{template}}}^{{({scripts['upper']})}}" if "upper" in scripts else template
        if tree.op == "call":
            key += (tree.text, *[argument.is_row for argument in arguments])
            joints = [_SEPARATORS.get(joint, f" {joint} ") for joint in tree.text.split()] + [""] * len(
                arguments
            )
            template += (
                "(" + "".join(f"#{len(shown) + n + 1}{joints[n]}" for n in range(len(arguments))) + ")"
            )
            shown += [argument.term for argument in arguments]
        shape = self.shape(tree, key)
        found = self.applied((key, tag), name + tag, self._sort(tree, shape), [*shown, *hidden], tree)
        if found.op == "apply":
            template = template if len(shown) <= MAX_SHOWN_ARGUMENTS else text_to_latex(name) + r"(\dots)"
            found = Term("named", found.args, template)
        return Value(found, shape[0] == UNIT != shape[1])

    def applied(
        self, key: object, name: str, sort: Sort, args: Sequence[Term], source: Node | None = None
    ) -> Term:
        if any(not s.is_value(arg.sort) for arg in args):
            raise Unread("infinity can only be a limit of a sum, an integral or a limit")
        function = s.function(*[s.widen(arg.sort) for arg in args], sort, borel=True)
        return self.variable(key, name, function, source)(*args)


def _whole_arguments(tree: Node) -> Sequence[Node]:
    """The arguments that are meant to be integers."""
    if tree.op in ("sum", "product"):
        return tree.args[2:]
    if tree.op == "pow":
        return tree.args[1:] if tree.args[0].op == "neg" else ()
    return tree.args[-1:] if tree.op in ("factorial", "binomial") else ()


def _terms(tree: Node) -> list[Node]:
    if tree.op in ("add", "neg", "mul"):
        return [name for arg in tree.args for name in _terms(arg)]
    return [tree] if tree.op in ("sym", "call") else []
