"""Turns formulas as they were written into one claim."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from proofbook.documents.formulas.algebra import (
    MISFIT,
    UNIT,
    Learnt,
    Value,
    determinant,
    is_small,
    sort_of_shape,
    transposed,
)
from proofbook.documents.formulas.binders import WORKED_OUT, Binders, written_as
from proofbook.documents.formulas.declarations import ARRAY_KINDS, MATRIX_KINDS, Declared
from proofbook.documents.formulas.names import Enclosure, Names, Style
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    BINDERS,
    CONSTANTS,
    SLOPES,
    ZERO,
    Node,
    Relation,
    halves_of,
    head_of,
    indices,
    node,
    plain_name,
    symbol,
    symbols,
    walk,
)
from proofbook.documents.formulas.relations import as_statement
from proofbook.documents.source.tokens import Unread
from proofbook.language import build as b
from proofbook.language import randomness, vocabulary
from proofbook.language import sorts as s
from proofbook.language.background import OUTCOME
from proofbook.language.declarations import DIMENSION
from proofbook.language.functions import FUNCTIONS
from proofbook.language.latex import to_latex
from proofbook.language.limits import Gauge, LimitError
from proofbook.language.meaning import Claim
from proofbook.language.sorts import SortError
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, make, num, variables

MAX_WRITTEN_DETERMINANT = 4
SIZE_GUESSED = "the identity matrix is as large as the other matrices"
_NEEDS = "a sum or an integral needs its limits, and a derivative or a limit needs a formula"
_OF_NUMBERS = (*FUNCTIONS, "floor", "ceiling", "sign", "binomial", "min", "max")
_WORDS = {"Phi": vocabulary.Phi, "sigmoid": vocabulary.sigmoid, "kl": vocabulary.kl}
_RATIOS = {"sec": lambda x: 1 / b.cos(x), "csc": lambda x: 1 / b.sin(x), "cot": lambda x: b.cos(x) / b.sin(x)}
MATRIX_NORM = "a norm of a matrix"


class Assumed(NamedTuple):
    """A relation from the text, which holds for `every` value of some indices."""

    relation: Relation
    every: tuple[Node, ...] = ()


class Translation(NamedTuple):
    """A claim, and what was chosen or assumed in making it."""

    claim: Claim
    assumed: tuple[Term, ...]  # the given that stands for each `Assumed`
    notes: tuple[str, ...]  # what is assumed beyond the declarations
    symbols: dict[str, Node]  # by a variable's name, what is written for it
    signed: frozenset[Term]  # variables of integration that may well be negative
    stand_ins: tuple[str, ...]  # what is replaced by an unknown or a finite sum, which is more general
    inferred: tuple[Node, ...]  # the symbols that are taken to be random though nobody said so
    constants: tuple[Node, ...]  # and those that are taken to be constant under a mean
    held_fixed: tuple[Node, ...]  # or under a derivative

    @property
    def reals(self) -> list[Node]:
        """The symbols that are read as real numbers."""
        names = {x.name for x in self.claim.variables if x.sort == s.REAL}
        return [x for name, x in self.symbols.items() if name in names and x.op == "sym"]


def translate(
    claimed: Sequence[Relation], declared: Declared, style: Style, assumed: Sequence[Assumed] = ()
) -> Translation:
    """Raises `Unread`."""
    relations = [*declared.givens, *[given.relation for given in assumed]]
    try:
        translator = _Translator(Names(claimed, relations, declared, style))
        while True:
            try:
                return translator.run(claimed, declared.givens, assumed)
            except Learnt:
                translator.names.restart()
    except (SortError, LimitError) as error:
        is_ours = "cannot take" in str(error)
        raise Unread(
            ("infinity is used as a number" if "infinity" in str(error) else MISFIT)
            if is_ours
            else str(error)
        ) from None


class _Translator(Binders):
    is_size_guessed = False

    def run(
        self, claimed: Sequence[Relation], written: Sequence[Relation], assumed: Sequence[Assumed]
    ) -> Translation:
        names = self.names
        statement = b.And(*[self.statement(as_statement(relation), Enclosure()) for relation in claimed])
        declared = [self._given(Assumed(given)) for given in written]
        said = [self._given(given) for given in assumed]
        self._size_identities(statement)
        if self.style.is_loose:
            self.stand_ins["the shapes of its symbols"] = None
        if self.style.strict and self.stand_ins:
            raise Unread(f"{next(iter(self.stand_ins))} is not read in a typed claim; {_NEEDS}")
        Gauge().admit(b.And(statement, *declared, *said))
        claim = names.glossary.close(statement, declared, said)
        givens = dict.fromkeys(claim.givens)
        # Nothing is assumed of an index that only a given has, as that given is about all its values.
        idle = {f"{x.name} is an integer" for given in declared for x in given.free - set(claim.variables)}
        for x in variables(statement):
            if s.is_matrix(x.sort) and names.declared.says(names.symbols.get(x.name, ZERO), "invertible"):
                givens[make("invertible", x)] = None
        return Translation(
            Claim(claim.statement, tuple(givens)),
            tuple(map(randomness.surely, said)),
            tuple(note for note in names.notes if note not in idle),
            names.symbols,
            frozenset(self.signed),
            tuple(self.stand_ins),
            tuple(names.randomness.inferred),
            tuple(names.constants),
            tuple(names.held_fixed),
        )

    def _size_identities(self, statement: Term) -> None:
        """An identity matrix that meets no other array, as in tr(I), is as large as the square matrices."""
        sizes = {
            size for x in statement.free for size in s.sort_variables(x.sort) if size.kind == "dimension"
        }
        parts = list(subterms(statement, closed=False))
        square = {part.sort.args[0] for part in parts if part.op == "inverse"} or sizes
        for size in [part.data for part in parts if part.op == "identity" and part.data.kind == "dimension"]:
            if sizes and size not in sizes and (not self.style.strict or DIMENSION in sizes):
                self.is_size_guessed = not self.style.strict and not self.names.declared.said
                self.algebra.equate(size, min(square))
        if self.is_size_guessed:
            self.names.notes[SIZE_GUESSED] = None

    def _given(self, given: Assumed) -> Term:
        """One about a random variable is about almost every outcome."""
        tree, scope, every = as_statement(given.relation), Enclosure(), []
        for index in given.every:
            x, scope = self.entered(node("every", index), scope, s.INT)
            every.append(x)
        chance = self.names.randomness
        is_random = any(chance.varies(x, law) for x in symbols(tree) for law in chance.laws[:1])
        if is_random and not self.names.is_one_space and not any(part.op in AVERAGES for part in walk(tree)):
            statement = self.almost_surely(tree, scope)
        else:
            statement = self.statement(tree, scope)
        for x in reversed(every):
            statement = b.ForAll(x, randomness.surely(statement)) if x in statement.free else statement
        return statement

    def statement(self, tree: Node, scope: Enclosure) -> Term:
        if tree.op == "rel":
            return self._comparison(tree.text, tree.args, scope)
        if tree.op in ("some", "every"):
            low, high = (self.number(limit, scope) for limit in tree.args[2:])
            i, inner = self.entered(tree, scope, s.INT)
            inside, body = b.between(i, low, high), self.statement(tree.args[1], inner)
            return (
                b.Exists(i, b.And(inside, body))
                if tree.op == "some"
                else b.ForAll(i, b.Implies(inside, body))
            )
        if tree.op == "event":
            # Any event is the set on which some variable is positive.
            name = self.number(tree.args[0], scope)
            return written_as(name > 0, to_latex(name), str(name))
        if tree.op not in ("and", "or", "not"):
            raise Unread("a term stands where an event is needed")
        parts = [self.statement(part, scope) for part in tree.args]
        if tree.op == "or" and parts[1:] and all(part.op == "not" for part in parts[:-1]):
            return b.Implies(b.And(*[part.args[0] for part in parts[:-1]]), parts[-1])
        return b.Not(*parts) if tree.op == "not" else (b.And if tree.op == "and" else b.Or)(*parts)

    def _comparison(self, op: str, trees: Sequence[Node], scope: Enclosure) -> Term:
        was_worked_out = WORKED_OUT in self.names.notes
        sides = [self._argument(side, scope) for side in trees]
        if op not in ("eq", "ne"):
            return make(op, *map(self.algebra.number, sides))
        sides = self.algebra.aligned(sides)
        if op == "eq" and sides[0].term.sort.kind == "vector" and any(side.op in SLOPES for side in trees):
            # Vectors are equal if their inner products with every v are, and a gradient's is a derivative.
            v = self.names.variable("direction", "v", sides[0].term.sort)
            slopes = [self.along(side, scope, v) if side.op in SLOPES else None for side in trees]
            if any(slopes):
                count = sum(found is not None for found in slopes)
                if not was_worked_out and sum(x.op in SLOPES for x in walk(*trees)) == count:
                    self.names.notes.pop(WORKED_OUT, None)
                if all(found or side.op not in SLOPES for found, side in zip(slopes, trees, strict=True)):
                    self.stand_ins = {
                        text: None for text in self.stand_ins if not text.startswith(r"\frac{\partial}")
                    }
                return b.Eq(
                    *[
                        found.term if found else side.term @ v
                        for found, side in zip(slopes, sides, strict=True)
                    ]
                )
        return make(op, *[side.term for side in sides])

    def value(self, tree: Node, scope: Enclosure) -> Value:
        op, args = tree.op, tree.args
        if tree in scope.bound:
            return scope.bound[tree]
        if op == "num":
            return Value(num(Fraction(tree.text)))
        if op == "oo":
            return Value(b.OO)
        if tree in self.names.rooted or (halves_of(tree) and args[0] in self.names.rooted):
            return self._by_root(tree)
        if op in ("sym", "call"):
            return self._name(tree, scope)
        if op in ("opaque", "law", "history", *("rel", "and", "or", "not", "event", "some", "every")):
            return self.opaque(tree, tree.text if op == "opaque" else r"\cdot", scope)
        if op in BINDERS or op in AVERAGES:
            return self.bound(tree, scope)
        if op == "indicator":
            return Value(b.indicator(self.statement(args[0], scope)))
        special = {"matrix": self._matrix, "add": self._sum, "cases": self._cases, "gradient": self._gradient}
        if op in special:
            return special[op](tree, scope)
        return self._operation(tree, [self.value(arg, scope) for arg in args])

    def _sum(self, tree: Node, scope: Enclosure) -> Value:
        minus = [index > 0 and term.op == "neg" for index, term in enumerate(tree.args)]
        signless = [term.args[0] if sign else term for term, sign in zip(tree.args, minus, strict=True)]
        first, *rest = self.algebra.aligned([self.value(term, scope) for term in signless])
        total = first.term
        for sign, value in zip(minus[1:], rest, strict=True):
            total = total - value.term if sign else total + value.term
        return first._replace(term=total)

    def _cases(self, tree: Node, scope: Enclosure) -> Value:
        """Where no case applies, the value is unknown."""
        values = [self._argument(part, scope) for part in tree.args[::2]]
        tests = [self.statement(part, scope) for part in tree.args[1::2]]
        if len(values) == len(tests):
            values.append(Value(b.log(0)))
        *earlier, last = self.algebra.aligned(values)
        term = last.term
        for test, value in reversed(list(zip(tests, earlier, strict=True))):
            term = b.ite(test, value.term, term)
        return last._replace(term=term)

    def _gradient(self, tree: Node, scope: Enclosure) -> Value:
        applied = self._name(tree.args[0], scope)
        self.algebra.number(applied)
        function, *arguments = applied.term.args
        if applied.term.op == "apply" and s.widen(arguments[-1].sort).kind in ("real", "vector"):
            return Value(vocabulary.gradient(function, *arguments))
        point = self.value(tree.args[0].args[-1], scope)
        return self.opaque(tree, rf"\nabla {to_latex(applied.term)}", scope, point, f"∇{applied.term}")

    def _operation(self, tree: Node, values: list[Value]) -> Value:
        op, algebra, first = tree.op, self.algebra, values[0]
        if op == "mul":
            return algebra.product(values)
        if op == "neg":
            return first._replace(term=-first.term)
        if op == "div":
            return first._replace(term=first.term / algebra.number(values[1]))
        if op in ("exp", "log") or (op == "pow" and tree.args[0] == CONSTANTS[0]):
            is_said = any(self.names.declared.says(x, *MATRIX_KINDS) for x in symbols(tree))
            if is_said and s.is_matrix(matrix := values[-1].term.sort):
                name = "log" if op == "log" else "exp"
                self.stand_ins[f"the {name} of a matrix"] = None
                return Value(self.names.applied((name, matrix), f"{name}m", matrix, [values[-1].term]))
        if op == "pow":
            return self._power(first, algebra.number(values[1]))
        if op == "transpose":
            return transposed(first)
        if op == "trace":
            return first if first.is_number else Value(b.trace(algebra.square(first)))
        if op == "inner":
            return Value(vocabulary.inner(*[value.term for value in algebra.aligned(values)]))
        if op in ("abs", "det", "norm"):
            return Value(self._size(tree, first, values[1].term if values[1:] else None))
        numbers = [algebra.number(value) for value in values]
        if op == "root":
            return Value(numbers[0] ** (1 / numbers[1]))
        if op in _WORDS or op in _RATIOS:
            return Value({**_WORDS, **_RATIOS}[op](*numbers))  # type: ignore[operator]
        if op not in _OF_NUMBERS:
            raise Unread(f"{op} is not read here")
        return Value(make(op, *numbers))

    def _power(self, base: Value, exponent: Term) -> Value:
        """A matrix to a power that is not small and whole is an unknown function, times spare factors."""
        if base.is_number or is_small(exponent):
            return self.algebra.power(base, exponent)
        if base.term.sort.kind == "vector":
            self.algebra.number(base)
        matrix = self.algebra.square(base)
        if exponent.op == "add" and is_small(exponent.args[-1]) and exponent.args[-1].data > 0:
            rest = self._power(base, b.total(exponent.args[:-1]))
            return self.algebra.product([rest, self.algebra.power(base, exponent.args[-1])])
        self.stand_ins["a power of a matrix"] = None
        power = self.names.applied(("power", matrix.sort), "power", matrix.sort, [matrix, exponent])
        return Value(Term("named", power.args, r"\left(#1\right)^{#2}"))

    def _by_root(self, tree: Node) -> Value:
        """A matrix whose square root is taken is the square of a symmetric one."""
        base, halves = (tree.args[0], halves_of(tree)) if tree.op == "pow" else (tree, 2)
        name, (rows, columns) = plain_name(base), self.names.shape(base, (base,))
        self.algebra.equate(rows, columns)
        root = self.names.variable(
            ("root", base), f"{name}_root", s.REAL if rows == UNIT else s.symmetric(rows)
        )
        self.names.notes[f"{name} is the square of a symmetric matrix, {root}"] = None
        self.stand_ins["a root of a matrix"] = None
        return self.algebra.power(Value(root), num(halves))

    def _size(self, tree: Node, value: Value, order: Term | None) -> Term:
        term, op = value.term, tree.op
        if value.is_number:
            return term if op == "det" else abs(term)
        if term.sort.kind == "vector" and op != "det":
            return vocabulary.norm(term, order)
        if op != "norm":
            self.algebra.square(value)
            is_said = any(self.names.declared.says(x, *ARRAY_KINDS) for x in symbols(tree))
            if op == "abs" and term.op != "matrix" and not (is_said or self.style.strict):
                self.names.notes["the bars round a matrix are its determinant"] = None
            if term.op == "matrix" and len(term.args) <= MAX_WRITTEN_DETERMINANT:
                return determinant([row.args for row in term.args])
            return vocabulary.det(term)
        if tree.text == "F" or self.style.strict:
            return vocabulary.norm(
                term, vocabulary.FROBENIUS if tree.text == "F" else 2 if tree.text else order
            )
        if self.style.spectral and order is None:
            return vocabulary.norm(term, 2)
        self.stand_ins[MATRIX_NORM] = None
        size = self.names.applied(("norm", tree.text, order, term.sort), "norm", s.REAL, [term])
        return abs(Term("named", size.args, r"\lVert #1 \rVert"))

    def _matrix(self, tree: Node, scope: Enclosure) -> Value:
        entries = [[self.value(entry, scope) for entry in row.args] for row in tree.args]
        if not all(entry.is_number for row in entries for entry in row):
            self.stand_ins["a block matrix"] = None
            rows, columns = (self.algebra.dimension((tree, side)) for side in range(2))
            is_column = len(entries[0]) == 1 and all(row[0].shape[1] == UNIT for row in entries)
            is_row = len(entries) == 1 and all(entry.shape[0] == UNIT for entry in entries[0])
            shape = UNIT if is_row else rows, UNIT if is_column else columns
            key = (len(entries), *[(entry.is_row, entry.term.sort) for row in entries for entry in row])
            block = self.names.applied(
                key, "block", sort_of_shape(*shape), [entry.term for row in entries for entry in row]
            )
            return Value(block, shape[0] == UNIT != shape[1])
        table = [[entry.term for entry in row] for row in entries]
        if len(table) > 1 and len(table[0]) > 1:
            return Value(make("matrix", *[make("vector", *row) for row in table]))
        flat = [entry for row in table for entry in row]
        return Value(make("vector", *flat), len(table) == 1) if len(flat) > 1 else Value(flat[0])

    def _name(self, tree: Node, scope: Enclosure) -> Value:
        names, head = self.names, head_of(tree)
        if tree.op == "sym" and (constant := names.constant(tree) or self._component(tree, scope)):
            return constant
        if undone := names.without_prime(tree):
            return self._gradient(node("gradient", undone), scope)
        if (
            self.style.strict
            and head == symbol("zeta")
            and len(tree.args) == 2
            and not names.declared.says(tree)
        ):
            return Value(make("zeta", self.number(tree.args[1], scope)))
        is_member = names.is_member(head)
        places = [self.number(index, Enclosure(scope.bound)) for index in indices(head)] if is_member else []
        hidden = [x.term for bound, x in scope.bound.items() if names.depends(tree, bound)]
        if not is_member:
            hidden += self.varying(node("list", *indices(head)), scope)
        draws = [draw for draw in scope.draws if names.randomness.varies(tree, draw.law)]
        hidden += [term for draw in draws for term in (*draw.parameters, draw.outcome)]
        if names.is_random(tree) and (hidden or tree.op == "call" or names.is_over_reals(head)):
            hidden.append(OUTCOME)
        arguments = [self._argument(arg, scope) for arg in tree.args[1:]] if tree.op == "call" else []
        if "@@" in head.text or head.text == "const@":
            self.stand_ins[f"the operation {plain_name(head)}"] = None
        found = names.value(tree, places, arguments, hidden, "".join(draw.tag for draw in draws))
        is_plain = (
            "@@" not in head.text and head not in scope.bound and not names.declared.says(tree, "integer")
        )
        if is_plain and not names.is_random(tree):
            self.note_if_constant(head, found.term, scope)
        return found._replace(term=abs(found.term)) if head.text == "norm@@" else found

    def _component(self, tree: Node, scope: Enclosure) -> Value | None:
        """In a typed claim, u_i is an entry of the declared vector u."""
        whole = tree._replace(args=())
        if not (
            self.style.strict
            and len(indices(tree)) == 1
            and any(whole in said for kind, said in self.names.declared.said if kind == "vector")
        ):
            return None
        if not self.names.is_member(tree) and indices(tree)[0].op != "num":
            return None
        place = self.number(indices(tree)[0], scope)
        return Value(self.names.glossary.element(self.value(whole, scope).term, [place]))

    def _argument(self, tree: Node, scope: Enclosure) -> Value:
        if tree.op == "oo" or (tree.op == "neg" and tree.args[0].op == "oo"):
            return self.opaque(tree, r"\infty" if tree.op == "oo" else r"-\infty", Enclosure())
        return self.value(tree, scope)
