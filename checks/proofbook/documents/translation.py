"""Turns a formula as it was written into a term."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from proofbook.documents import binders
from proofbook.documents.algebra import MISFIT, Learnt, Value, determinant, transposed
from proofbook.documents.declarations import Declarations
from proofbook.documents.names import Names, Scope, Style, plain_name
from proofbook.documents.nodes import AVERAGES, BINDERS, Node, mentions, symbols, walk
from proofbook.documents.randomness import Randomness
from proofbook.documents.relations import Relation
from proofbook.documents.source.tokens import Unread
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.functions import FUNCTIONS
from proofbook.language.latex import name_to_latex, to_latex
from proofbook.language.limits import Gauge, LimitError
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, make, num, subterms

MAX_WRITTEN_DETERMINANT = 4
SIZE_GUESSED = "the identity matrix is as large as the other matrices"
_OF_NUMBERS = (*FUNCTIONS, "floor", "ceiling", "sign", "binomial", "min", "max")
_RECIPROCALS = {"sec": b.cos, "csc": b.sin}


@dataclass(frozen=True)
class Reading:
    """A relation as a term, with the declared givens that bear on it."""

    statement: Term
    givens: tuple[Term, ...]
    notes: tuple[str, ...]  # what is assumed beyond the declarations
    symbols: dict[Term, Node]  # the variables that stand for something that is written
    signed: frozenset[Term]  # variables of integration that may well be negative
    has_stand_ins: (
        bool  # an operation is replaced by an unknown function or a finite sum, so it is more general
    )
    random: tuple[Node, ...]
    translator: Translator


def translate(relation: Relation, declared: Declarations, style: Style) -> Reading:
    """Raises `Unread`."""
    return translate_all([relation], _bearing_on(relation[1:], declared.givens), declared, style)


def translate_all(
    relations: Sequence[Relation], givens: Sequence[Relation], declared: Declarations, style: Style
) -> Reading:
    sides = [side for relation in relations for side in relation[1:]]
    translator = Translator(sides, [side for given in givens for side in given[1:]], declared, style)
    names = translator.names
    while True:
        names.occurrences, names.variables, names.symbols, names.notes = 0, {}, {}, {}
        try:
            statement = b.And(*[translator.relation(relation, Scope()) for relation in relations])
            assumed = [translator.given(given, sides) for given in givens]
            translator.size_identities(statement)
            break
        except Learnt:
            continue
        except SortError:
            raise Unread(MISFIT if len(names.arrays.stems) > 1 else "infinity is used as a number") from None
    if style.strict and (translator.has_stand_ins or binders.SETS in names.notes):
        raise Unread("a sum or integral needs its limits, and a derivative or a limit needs a formula")
    try:
        Gauge().admit(b.And(statement, *assumed))
    except LimitError as error:
        raise Unread(str(error)) from None
    for x, source in names.symbols.items():
        if x.sort.kind == "symmetric" and declared.says("positive definite", source):
            u = names.variable("u", "u", s.vector(x.sort.args[0]))
            assumed += [make("invertible", x)]
            for matrix in (x, b.inverse(x)) if statement.op != "eq" else ():
                form = u @ matrix @ u
                definite = b.ForAll(u, b.And(form >= 0, b.Implies(u @ u > 0, form > 0)))
                assumed += [definite] * (matrix in subterms(statement))
    return Reading(
        statement,
        tuple(dict.fromkeys(assumed)),
        tuple(names.notes),
        names.symbols,
        frozenset(translator.signed),
        translator.has_stand_ins,
        tuple(translator.randomness.found),
        translator,
    )


def _bearing_on(sides: Sequence[Node], givens: Sequence[Relation]) -> list[Relation]:
    """The givens that share a letter with the sides, or with such a given."""

    def letters(*trees: Node) -> set[str]:
        return {x.text for x in symbols(*trees)} | {x.args[0].text for x in walk(*trees) if x.op == "call"}

    reached, count = letters(*sides), -1
    while count != len(reached):
        count = len(reached)
        reached = reached.union(*[letters(*g[1:]) for g in givens if reached & letters(*g[1:])])
    return [given for given in givens if reached & letters(*given[1:])]


class Translator:
    def __init__(
        self, sides: Sequence[Node], others: Sequence[Node], declared: Declarations, style: Style
    ) -> None:
        self.names = Names(sides, others, declared, style)
        self.algebra, self.style = self.names.algebra, style
        self.randomness = Randomness(sides, self.names)
        self.signed: set[Term] = set()
        self.has_stand_ins = self.is_size_guessed = False
        self._known: dict[object, Value] | None = None

    def size_identities(self, statement: Term) -> None:
        """An identity matrix that meets no other array, as in tr(I), is as large as the square matrices."""
        sizes = {
            size for x in statement.free for size in s.sort_variables(x.sort) if size.kind == "dimension"
        }
        parts = list(subterms(statement, closed=False))
        square = {part.sort.args[0] for part in parts if part.op == "inverse"} or sizes
        for size in [part.data for part in parts if part.op == "identity" and part.data.kind == "dimension"]:
            if sizes and size not in sizes and not self.style.strict:
                self.is_size_guessed = True
                self.algebra.equate(size, min(square))
        if self.is_size_guessed:
            self.names.notes[SIZE_GUESSED] = None

    def variant(self, relation: Relation) -> Term | None:
        """A relation that differs a little from the first, quickly; None if its shapes are others."""
        self._known = self._known or {}
        self.names.occurrences = 0
        try:
            return self.relation(relation, Scope())
        except (Learnt, SortError):
            self._known = {}
            return None

    def relation(self, relation: Relation, scope: Scope) -> Term:
        sides = [self.value(side, scope) for side in relation[1:]]
        if relation.op in ("eq", "ne"):
            return make(relation.op, *[side.term for side in self.algebra.aligned(sides)])
        return make(relation.op, *map(self.algebra.number, sides))

    def given(self, given: Relation, sides: Sequence[Node]) -> Term:
        """A given about x_i is about every i, and one about a random variable is about every outcome."""
        trees = given[1:]
        scripted = [index for x in symbols(*trees) for script in x.args for index in symbols(*script.args)]
        every = [i for i in dict.fromkeys(scripted) if i.text in tuple("ijklt") and i not in symbols(*trees)]
        every = [i for i in every if any(x.op in BINDERS and x.args[0].op == "sym" for x in walk(*sides))]
        scope = Scope({i: Value(self.names.variable(("every", i), i.text, s.INT)) for i in every})
        is_random = any(x in self.randomness.found for x in symbols(*trees))
        if is_random and not any(part.op in AVERAGES for part in walk(*trees)):
            statement = binders.almost_surely(self, given, scope)
        else:
            statement = self.relation(given, scope)
        for index in scope.bound.values():
            statement = (
                b.ForAll(index.term, b.Implies(index.term >= 1, statement))
                if index.term in statement.free
                else statement
            )
        return statement

    def number(self, tree: Node, scope: Scope) -> Term:
        return self.algebra.number(self.value(tree, scope))

    def value(self, tree: Node, scope: Scope) -> Value:
        if self._known is None or not self.names.arrays.stems.isdisjoint(("I", "Ibm")):
            return self._value(tree, scope)
        key = (tree, *scope.bound.items(), scope.draws)
        if key not in self._known:
            self._known[key] = self._value(tree, scope)
        return self._known[key]

    def _value(self, tree: Node, scope: Scope) -> Value:
        op, args = tree.op, tree.args
        if tree in scope.bound:
            return scope.bound[tree]
        if op == "num":
            return Value(num(Fraction(tree.text)))
        if op == "oo":
            return Value(b.OO)
        if op in ("sym", "call"):
            return self.name(tree, scope)
        if op == "opaque":
            return self.opaque(tree, tree.text, scope)
        if op in BINDERS or op in AVERAGES:
            return binders.value(self, tree, scope)
        if op == "matrix":
            return self.matrix(tree, scope)
        if op == "add":
            return self.sum(args, scope)
        return self.operation(op, [self.value(arg, scope) for arg in args])

    def sum(self, terms: Sequence[Node], scope: Scope) -> Value:
        minus = [index > 0 and term.op == "neg" for index, term in enumerate(terms)]
        values = [
            self.value(term.args[0] if sign else term, scope) for term, sign in zip(terms, minus, strict=True)
        ]
        first, *rest = self.algebra.aligned(values)
        total = first.term
        for sign, value in zip(minus[1:], rest, strict=True):
            total = total - value.term if sign else total + value.term
        return first._replace(term=total)

    def operation(self, op: str, values: list[Value]) -> Value:
        algebra, first = self.algebra, values[0]
        if op == "mul":
            return algebra.product(values)
        if op == "neg":
            return first._replace(term=-first.term)
        if op == "div":
            return first._replace(term=first.term / algebra.number(values[1]))
        if op == "pow":
            return algebra.power(first, algebra.number(values[1]))
        if op == "transpose":
            return transposed(first)
        if op == "trace":
            return first if first.is_number else Value(b.trace(algebra.square(first)))
        if op in ("abs", "det", "norm"):
            return Value(self.size(op, first))
        numbers = [algebra.number(value) for value in values]
        if op == "root":
            return Value(numbers[0] ** (1 / numbers[1]))
        if op == "cot":
            return Value(b.cos(numbers[0]) / b.sin(numbers[0]))
        if op in _RECIPROCALS:
            return Value(1 / _RECIPROCALS[op](numbers[0]))
        if op not in _OF_NUMBERS:
            raise Unread(f"{op} is not read here")
        return Value(make(op, *numbers))

    def size(self, op: str, value: Value) -> Term:
        term = value.term
        if value.is_number:
            return term if op == "det" else abs(term)
        if term.sort.kind == "vector" and op != "det":
            return Term("named", (b.sqrt(term @ term),), rf"\lVert {to_latex(term)} \rVert")
        if op != "norm":
            self.algebra.square(value)
            if term.op == "matrix" and len(term.args) <= MAX_WRITTEN_DETERMINANT:
                return determinant([row.args for row in term.args])
        self.has_stand_ins |= op == "norm"
        name, template = ("norm", r"\lVert #1 \rVert") if op == "norm" else ("det", r"\det(#1)")
        return Term("named", self.names.applied(name, name, s.REAL, [term]).args, template)

    def matrix(self, tree: Node, scope: Scope) -> Value:
        entries = [[self.value(entry, scope) for entry in row.args] for row in tree.args]
        if not all(entry.is_number for row in entries for entry in row):
            raise Unread("a block matrix is not read")
        rows = [[entry.term for entry in row] for row in entries]
        if len(rows) > 1 and len(rows[0]) > 1:
            return Value(make("matrix", *[make("vector", *row) for row in rows]))
        flat = [entry for row in rows for entry in row]
        return Value(make("vector", *flat), len(rows) == 1) if len(flat) > 1 else Value(flat[0])

    def name(self, tree: Node, scope: Scope) -> Value:
        if tree.op == "sym" and (constant := self.names.constant(tree)):
            return constant
        head = tree.args[0] if tree.op == "call" else tree
        hidden = [x.term for bound, x in scope.bound.items() if self.names.depends(tree, bound)]
        draws = self.randomness.draws(tree, scope)
        hidden += [term for draw in draws for term in (*draw.parameters, draw.outcome)]
        arguments = [self.argument(arg, scope) for arg in tree.args[1:]] if tree.op == "call" else []
        if head.text in ("O@", "const@", "grad@"):
            self.has_stand_ins = True
        tag = "".join(draw.tag for draw in draws)
        return self.names.value(tree, arguments, hidden, tag, lambda index: self.index(index, scope))

    def argument(self, tree: Node, scope: Scope) -> Value:
        if any(part.op == "oo" for part in (tree, *tree.args[:1])):
            return self.opaque(tree, "-" * (tree.op == "neg") + r"\infty", scope)
        return self.value(tree, scope)

    def index(self, tree: Node, scope: Scope) -> Term:
        is_arithmetic = all(part.op in ("sym", "num", "add", "neg", "mul") for part in walk(tree))
        if is_arithmetic and all(
            x in scope.bound or not self.names.arrays.is_array(x) for x in symbols(tree)
        ):
            return self.value(tree, Scope(scope.bound)).term
        return self.opaque(tree, name_to_latex(plain_name(tree)), Scope(scope.bound)).term

    def opaque(self, tree: Node, latex: str, scope: Scope, like: Value | None = None) -> Value:
        """An unknown, which may depend on anything that varies round it."""
        hidden = self.varying(tree, scope) + [
            t for draw in scope.draws for t in (*draw.parameters, draw.outcome)
        ]
        sort = s.REAL if like is None else s.widen(like.term.sort)
        term = self.names.applied((tree, *[draw.tag for draw in scope.draws]), "unknown", sort, hidden)
        return Value(Term("named", (term,), latex), like is not None and like.is_row)

    def varying(self, tree: Node, scope: Scope) -> list[Term]:
        """The bound variables on which a tree may depend."""
        inside = [part for part in walk(tree, scripts=True) if part.op == "sym"]
        return [
            value.term
            for bound, value in scope.bound.items()
            if mentions(tree, bound)
            or any(
                self.names.depends(x, bound) or x.text == bound.text and tree.op in ("opaque", "label", "law")
                for x in inside
            )
        ]
