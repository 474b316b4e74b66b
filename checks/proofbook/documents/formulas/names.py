"""Gives each symbol and unknown function its variable, with the indices and outcomes that it depends on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from proofbook.documents.formulas.algebra import MISFIT, UNIT, Algebra, Value, sort_of_shape
from proofbook.documents.formulas.declarations import (
    FUNCTION_KINDS,
    MATRIX_KINDS,
    RANDOM_KINDS,
    SYMMETRIC_KINDS,
    Declared,
    covers,
    is_family,
)
from proofbook.documents.formulas.nodes import (
    CONSTANTS,
    INDEX_LETTERS,
    NO_LAW,
    ONE,
    RANGED,
    Node,
    Relation,
    binds,
    bound_in,
    halves_of,
    head_of,
    indices,
    is_bold,
    is_capital,
    is_raised,
    letter,
    mentions,
    node,
    plain_name,
    symbols,
    walk,
)
from proofbook.documents.formulas.randomness import Randomness, without_means
from proofbook.documents.formulas.shapes import Arrays, stem
from proofbook.documents.source.tokens import Unread
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.declarations import DIMENSION, KINDS, Declaration, Glossary, Subject
from proofbook.language.latex_names import LETTERS, name_to_latex, text_to_latex
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, var

MAX_SHOWN_ARGUMENTS = 9
_SEPARATORS = {"|": r" \mid ", ",": ", ", ";": "; "}


class Style(NamedTuple):
    """The choices that a formula leaves open."""

    finite: bool = False  # integrals, series and means are taken as finite sums
    symmetric: bool = False  # each square matrix is
    spectral: bool = False  # the norm of a matrix is
    only_capitals_vary: bool = False  # under an expectation
    strict: bool = False  # only what is declared is an integer, and nothing is stood in for
    is_loose: bool = False  # neither case nor boldness fixes a symbol's shape
    has_own_i: bool = False  # the text says that I is something other than the identity
    said: tuple[tuple[str, Node], ...] = ()  # kinds that are assumed of some symbols
    laws: tuple[Relation, ...] = ()  # what its notation obeys, under a listed condition
    hinted: frozenset[str] = frozenset()  # the stems to take as arrays
    formulas: tuple[tuple[Node, Node], ...] = ()  # what earlier equations say that a symbol is


class Draw(NamedTuple):
    """The outcome of an enclosing expectation, where the means are not all on the one space."""

    law: Node
    outcome: Term
    tag: str
    parameters: tuple[Term, ...] = ()


@dataclass
class Enclosure:
    """The binders round a part of a formula."""

    bound: dict[Node, Value] = field(default_factory=dict)
    draws: tuple[Draw, ...] = ()
    is_averaged: bool = False


@lru_cache(maxsize=4096)
def _latex(head: Node) -> str:
    if head.args[-1:] == (node("upper", node("neg", ONE)),):
        return f"{{{_latex(head._replace(args=head.args[:-1]))}}}^{{-1}}"
    return name_to_latex(plain_name(head))


def _family(head: Node) -> tuple[object, ...]:
    return head.text, *[(script.op, len(script.args)) for script in head.args]


def _gives(name: Node, tree: Node) -> bool:
    """Whether a formula for `name` is one for the same function, or for some term of the same sequence."""
    head = head_of(name)
    is_general = any(x.text.islower() and len(x.text) == 1 for x in symbols(*indices(head)))
    return name.op == tree.op and (
        head == head_of(tree) or (is_general and _family(head) == _family(head_of(tree)))
    )


@lru_cache(maxsize=4096)
def _ingredients(name: Node, value: Node, with_means: bool) -> list[Node]:
    """The symbols and functions in a formula, without its own parameters."""
    value = value if with_means else without_means(value)
    own = {*bound_in(value), *symbols(*indices(head_of(name))), *(name.args[1:] if name.op == "call" else ())}
    return [x for x in dict.fromkeys(walk(value)) if x.op in ("sym", "call") and x not in own]


def _is_arithmetic(index: Node) -> bool:
    whole = all(part.text.isdigit() for part in walk(index) if part.op == "num")
    return whole and all(part.op in ("sym", "num", "add", "neg", "mul") for part in walk(index))


class _Inferred(Glossary):
    """A glossary whose arrays have the dimensions that were inferred for them."""

    def __init__(self, declarations: list[Declaration]) -> None:
        super().__init__(declarations)
        self.sorts: dict[Subject, Sort] = {}

    def sort(self, name: str, indices: int = 0) -> Sort:
        return self.sorts.get(Subject(name, indices), s.REAL)


class Names:
    """`notes` are the assumptions that were made about undeclared symbols."""

    def __init__(
        self, claimed: Sequence[Relation], assumed: Sequence[Relation], declared: Declared, style: Style
    ) -> None:
        self.declared, self.style, self.algebra = declared, style, Algebra()
        self.arrays = Arrays([*claimed, *assumed], declared, style.hinted, style.is_loose)
        sides, others = (
            [side for relation in some for side in relation.sides] for some in (claimed, assumed)
        )
        everything = list(walk(*sides, *others))
        self.trees = list(dict.fromkeys(part for part in everything if part.op in ("sym", "call")))
        self.trees += [
            f for f in dict.fromkeys(map(self.without_prime, self.trees)) if f and f not in self.trees
        ]
        self.values = set(symbols(*sides, *others))
        self._claimed = symbols(*sides)
        self.bound = bound_in(*sides, *others)
        self.counters = {part.args[0] for part in everything if binds(part) and is_counter(part)}
        self.whole = {stem(x) for part in everything for arg in _whole_arguments(part) for x in _terms(arg)}
        self.families: set[tuple[object, ...]] = set()
        self.randomness = Randomness(sides, others, declared, self.depends, style.only_capitals_vary)
        if not style.strict:
            self.randomness.heed(
                [given.sides for given in assumed if given.op == "eq" and given not in declared.givens]
            )
        self.is_one_space = self.randomness.is_one_space and not style.finite
        self.families = self._families()
        heads = list(map(head_of, self.trees))
        letters = symbols(*[index for x in heads for index in indices(x)])
        reals = self.bound - self.counters | set(filter(self._is_parameter, letters))
        self.over_reals = {_family(x) for x in heads if any(mentions(x, i) for i in reals)}
        self.places = {
            i
            for x in heads
            if self.is_member(x) and _family(x) not in self.over_reals
            for i in symbols(*indices(x))
        }
        self.sizes = {indices(x)[0]: x for x in heads if self.is_identity(x) and len(indices(x)) == 1}
        self.events = {part.args[0] for part in everything if part.op == "event"}
        self.rooted = {
            part.args[0] for part in everything if halves_of(part) and self._has_root(part.args[0])
        }
        self.restart()

    def _has_root(self, base: Node) -> bool:
        """Whether it is one fixed matrix, in a document."""
        is_fixed = base.op == "sym" and not self.is_member(base) and base not in self.bound
        is_fixed = is_fixed and not any(self.randomness.varies(base, law) for law in self.randomness.laws)
        is_fixed = is_fixed and not any(mentions(base, x) or self.depends(base, x) for x in self.bound)
        return is_fixed and is_capital(base) and self.arrays.is_array(base) and not self.style.strict

    def restart(self) -> None:
        """Forget the terms that were built, as their dimensions have changed."""
        # Among arrays, the glossary takes the name I for the identity.
        is_taken = self.arrays.stems != {"zerobm"} and not self.style.strict
        self._names: dict[object, str] = {"identity": "I"} if is_taken else {}
        self.symbols: dict[str, Node] = {}
        self.notes: dict[str, None] = {}
        self.constants: dict[Node, None] = {}
        self.held_fixed: dict[Node, None] = {}
        self.occurrences = 0
        self._arguments: dict[object, Sequence[Value]] = {}
        self.glossary = _Inferred(self._declarations())

    def _families(self) -> set[tuple[object, ...]]:
        """Those letters with subscripts that are sequences: some index is bound, an integer, or shifted."""
        found, seen = set(), dict[tuple[object, ...], Node]()
        for head in (x for x in map(head_of, self.trees) if x.args and x not in self.bound):
            family, letters = _family(head), symbols(*indices(head))
            is_counted = any(
                i in self.bound or self.declared.says(i, "integer") or stem(i) in self.whole for i in letters
            )
            is_shifted = any(index.op == "add" for index in indices(head))
            is_declared = any(
                is_family(x) and covers(x, head) for _, said in self.declared.said for x in said
            )
            first = seen.setdefault(family, head)
            is_running = first != head and any(
                i.text in INDEX_LETTERS for x in (first, head) for i in indices(x)
            )
            if is_counted or is_shifted or is_declared or is_running or self._is_typed_term(head):
                found.add(family)
        return found

    def _is_parameter(self, index: Node) -> bool:
        """In a document, a Greek subscript need not be an integer."""
        is_whole = index in self.counters or stem(index) in self.whole or self.declared.says(index, "integer")
        return index.text in LETTERS and not (is_whole or self.style.strict)

    def _is_typed_term(self, head: Node) -> bool:
        """As in the plain syntax: an entry of a vector, or the a_n of a given whose claim has only a_1."""
        if not self.style.strict or len(indices(head)) != 1:
            return False
        whole, index = head._replace(args=()), indices(head)[0]
        if any(kind == "vector" and whole in said for kind, said in self.declared.said):
            return index.op == "sym"
        others = {x for x in self._claimed if _family(x) == _family(head)}
        return index.text in ("m", "n") and bool(others) and head not in others

    def strays(self) -> list[Node]:
        """The symbols such as x_{2^k}, which are terms of a sequence but have no index that can be read."""
        heads = [x for x in map(head_of, self.trees) if _family(x) in self.families and x not in self.bound]
        words = [x for x in heads if all(i.op == "label" and not i.args for i in indices(x))]
        return [x for x in heads if x not in words and not self.is_member(x) and not self.is_identity(x)]

    def is_member(self, head: Node) -> bool:
        """Whether a symbol is a term of a sequence. A word, an array or a random variable is no index."""
        if _family(head) not in self.families or not all(map(_is_arithmetic, indices(head))):
            return False
        letters = [i for i in symbols(*indices(head)) if i not in self.bound]
        return not any(self.arrays.is_array(i) or self.is_random(i) for i in letters) and not set(
            CONSTANTS
        ) & set(walk(*indices(head)))

    def without_prime(self, tree: Node) -> Node | None:
        """f(x) for the derivative f'(x), if f is declared a function, or is one in a typed claim."""
        head = head_of(tree)
        if tree.op != "call" or len(tree.args) != 2 or head.text.count("'") != 1 or self.declared.says(tree):
            return None
        plain = tree._replace(args=(head._replace(text=head.text.rstrip("'")), tree.args[1]))
        is_applied = any(x.op == "call" and x.args[0] == plain.args[0] for x in self.trees)
        return (
            plain
            if self.declared.says(plain, *FUNCTION_KINDS) or (self.style.strict and is_applied)
            else None
        )

    def is_over_reals(self, head: Node) -> bool:
        """Whether some index of its family is bound by an integral or runs over a set of numbers."""
        return _family(head) in self.over_reals

    def is_random(self, tree: Node) -> bool:
        """Whether it is a random variable on the one space."""
        return self.is_one_space and self.randomness.varies(tree, [*self.randomness.laws, NO_LAW][0])

    def is_identity(self, tree: Node) -> bool:
        """Whether it is an I among arrays, of which nothing else is declared."""
        is_array = stem(tree) in self.arrays.stems and not self.declared.says(tree, "vector", *RANDOM_KINDS)
        return tree.op == "sym" and letter(tree) == "I" and is_array and not self.style.has_own_i

    def name(self, key: object, wanted: str) -> str:
        """Different keys never share a name."""
        if key not in self._names:
            while wanted in self._names.values():
                wanted += "'"
            self._names[key] = wanted
        return self._names[key]

    def variable(self, key: object, name: str, sort: Sort) -> Term:
        """A variable that no other key has."""
        return var(self.name(key, name), sort)

    def _key(self, tree: Node) -> tuple[tuple[object, ...], str]:
        """What tells this symbol or function from all others, and the name that it would like."""
        head = head_of(tree)
        own = (tree.text, len(tree.args)) if tree.op == "call" else ()
        if not self.is_member(head):
            return (head, *own), plain_name(head)
        bare = head._replace(args=())
        return (*_family(head), *own), plain_name(bare) + ("_" if bare in self.values else "")

    def _subject(self, tree: Node) -> Subject:
        head = head_of(tree)
        return Subject(self.name(*self._key(tree)), len(indices(head)) if self.is_member(head) else 0)

    def _declarations(self) -> list[Declaration]:
        """What is declared, in the glossary's names. Sorts are left to `_sort`."""
        found = [
            Declaration("random", (self._subject(x),))
            for x in self.trees
            if x.op == "sym" and self.is_random(x)
        ]
        found += [
            Declaration("integer", (self._subject(x),))
            for x in (*self.trees, *self.places)
            if x.op == "sym" and self.declared.says(x, "integer")
        ]
        for kind, said in self.declared.said:
            if (
                kind in KINDS
                and kind not in ("integer", "vector", "matrix")
                and (self.is_one_space or kind not in RANDOM_KINDS)
            ):
                op = "call" if kind in FUNCTION_KINDS else "sym"
                trees = [x for x in self.trees if x.op == op and any(covers(y, head_of(x)) for y in said)]
                if kind in ("independent", "iid"):
                    # X_max and X_N are random, but they are no further draws beside the X_i.
                    members = [x for x in trees if any(is_family(y) and covers(y, x) for y in said)]
                    trees = [x for x in trees if x in said or (x in members and self.is_member(x))]
                elif kind in FUNCTION_KINDS and kind != "function":
                    trees = [x for x in trees if head_of(x) in said or not is_raised(head_of(x))]
                found.append(Declaration(kind, tuple(dict.fromkeys(map(self._subject, trees)))))
        return found

    def shape(self, tree: Node, key: object) -> tuple[Sort, Sort]:
        """Its rows and columns, as far as they are known."""
        if stem(tree) not in self.arrays.stems:
            return UNIT, UNIT
        is_matrix, is_vector = self.declared.says(tree, *MATRIX_KINDS), self.declared.says(tree, "vector")
        rows, columns = (self.algebra.dimension((key, side)) for side in range(2))
        if self.style.strict and (is_matrix or is_vector):
            rows = columns = DIMENSION
        if self.declared.says(tree, *SYMMETRIC_KINDS, "invertible"):
            self.algebra.equate(rows, columns)
        is_small = tree.op == "sym" and not is_capital(tree) and (is_bold(tree) or not self.style.is_loose)
        if is_vector or (is_small and not is_matrix):
            columns = UNIT
        has_collapsed = rows == UNIT or (is_matrix and columns == UNIT)
        if has_collapsed and tree.op == "sym" and self._must_be_array(tree):
            raise Unread(MISFIT)
        return rows, columns

    def _must_be_array(self, tree: Node) -> bool:
        """A loose reading may overrule how a symbol is written, but not what the text says that it is."""
        is_said = self.declared.says(tree, "vector", *MATRIX_KINDS)
        return stem(tree) in self.arrays.certain and (is_said or not self.style.is_loose)

    def _sort(self, tree: Node, shape: tuple[Sort, Sort]) -> Sort:
        sort, name = sort_of_shape(*shape), plain_name(tree)
        if sort.kind == "matrix" and shape[0] == shape[1] and tree.op == "sym":
            if self.declared.says(tree, *SYMMETRIC_KINDS):
                return s.symmetric(shape[0])
            if self.style.symmetric:
                self.notes[f"{name} is symmetric"] = None
                return s.symmetric(shape[0])
        if sort != s.REAL:
            return sort
        if self._must_be_array(tree):
            raise Unread(MISFIT)
        if stem(tree) in self.arrays.certain:
            self.notes[f"{name} is a number"] = None
        if self.declared.says(tree, "integer"):
            return s.INT
        # The glossary makes an index an integer, wherever in a typed claim it is the same variable.
        if self.style.strict or not (stem(tree) in self.whole or tree in self.places):
            return s.REAL
        if stem(tree) in self.whole or tree in self.values:
            self.notes[f"{name} is an integer"] = None
        return s.INT

    def constant(self, tree: Node) -> Value | None:
        """Euler's number, pi, an identity matrix or a zero array."""
        if tree in CONSTANTS and stem(tree) not in self.arrays.stems:
            is_variable = any(tree in subjects for _, subjects in self.declared.said)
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
        if tree.op == "call" and variable.op == "sym" and variable in self.bound - self.counters:
            # A supremum over f is over the functions f, with their derivatives and components.
            head = tree.args[0]
            is_kin = head.text.rstrip("'") == variable.text and not variable.args and head not in self.bound
            if head == variable or is_kin:
                return True
        if tree.op not in ("sym", "call") or variable.op != "sym" or tree == variable or self.style.strict:
            return False
        if tree.op == "sym" and letter(tree) == letter(variable) and (variable not in self.counters):
            is_entry = _family(tree) in self.families or any(i.text in tuple("ijk") for i in indices(tree))
            is_part = (
                stem(variable) in self.arrays.stems and not is_capital(tree) and tree.text != variable.text
            )
            return not variable.args and is_entry or not tree.args or is_part
        # A mean depends on a bound variable within it, and not on a random one.
        inside = [
            x
            for name, value in (self.style.formulas if depth else ())
            if _gives(name, tree)
            for x in _ingredients(name, value, variable in self.bound)
        ]
        is_random = variable not in self.bound
        return any(
            x == variable
            or (is_random and variable.args and covers(variable, x))
            or self.depends(x, variable, depth - 1)
            for x in inside
        )

    def value(
        self, tree: Node, places: list[Term], arguments: Sequence[Value], hidden: Sequence[Term], tag: str
    ) -> Value:
        """A symbol, or an unknown function at its arguments. Its `hidden` arguments are not shown."""
        key, wanted = self._key(tree)
        is_operation = "@@" in head_of(tree).text
        first = self._arguments.setdefault((key, tree.args[2:] if is_operation else ()), arguments)
        for earlier, argument in zip(first, arguments, strict=True):
            if (earlier.is_row, s.widen(earlier.term.sort).kind) == (
                argument.is_row,
                s.widen(argument.term.sort).kind,
            ) and (not is_operation or tree.args[0].text == "norm@@"):
                self.algebra.match(earlier, argument)
        sorts = tuple((argument.is_row, s.widen(argument.term.sort)) for argument in arguments)
        shape = self.shape(tree, key)
        sort, shown = self._sort(tree, shape), [*places, *[argument.term for argument in arguments]]
        is_plain = not hidden and not (places and _family(head_of(tree)) in self.over_reals)
        if is_plain and tree.op == "call":
            is_plain = (
                sort == s.REAL
                and not is_operation
                and set(tree.text.split()) <= {","}
                and self._is_first_use(key, sorts)
            )
        if is_plain and all(s.is_value(term.sort) for term in shown):
            subject = self._subject(tree)
            self.glossary.sorts[subject], self.symbols[subject.name] = sort, tree
            found = self.glossary.term(subject.name, places, shown[len(places) :])
        else:
            found = self.applied((key, tag, sorts), wanted + tag, sort, [*shown, *hidden], tree)
            found = (
                Term("named", found.args, self._template(tree, len(places))) if found.op == "apply" else found
            )
        return Value(found, shape[0] == UNIT != shape[1])

    def _is_first_use(self, key: object, sorts: tuple[tuple[bool, Sort], ...]) -> bool:
        """Whether a function has the kinds of argument that it had before. If not, it is another function."""
        kinds = repr([(is_row, sort.kind) for is_row, sort in sorts])
        return self._names.setdefault(("takes", key), kinds) == kinds or self.style.strict

    def _template(self, tree: Node, places: int) -> str:
        head = head_of(tree)
        template = _latex(head)
        if places + len(tree.args) > MAX_SHOWN_ARGUMENTS and tree.op == "call":
            return text_to_latex(plain_name(head)) + r"(\dots)"
        if places:
            marks = iter(range(1, places + 1))
            scripts = {script.op: ",".join(f"#{next(marks)}" for _ in script.args) for script in head.args}
            template = name_to_latex(plain_name(head._replace(args=())), index=scripts.get("lower", ""))
            template = f"{{{template}}}^{{({scripts['upper']})}}" if "upper" in scripts else template
        if tree.op != "call":
            return template
        joints = [*[_SEPARATORS.get(joint, f" {joint} ") for joint in tree.text.split()], ""]
        return f"{template}({''.join(f'#{places + n}{joint}' for n, joint in enumerate(joints, 1))})"

    def applied(
        self, key: object, name: str, sort: Sort, args: Sequence[Term], source: Node | None = None
    ) -> Term:
        """An unknown function of our own at some arguments."""
        if any(not s.is_value(arg.sort) for arg in args):
            raise Unread("infinity can only be a limit of a sum, an integral or a limit")
        function = s.function(*[s.widen(arg.sort) for arg in args], sort, borel=True)
        variable = self.variable(
            (key, tuple(arg.sort.kind.replace("integer", "real") for arg in args)), name, function
        )
        if source is not None:
            self.symbols[variable.name] = source
        return variable(*args)


def is_counter(binder: Node) -> bool:
    """Whether a bound variable is an integer. One that runs over a set is, if it is only ever a subscript."""
    variable, body = binder.args[:2]
    if binder.op != "total" or binder.text == "integral":
        return binder.op in RANGED
    return variable not in map(head_of, walk(body)) and mentions(body, variable)


def _whole_arguments(tree: Node) -> Sequence[Node]:
    """The arguments that are meant to be integers."""
    if tree.op in RANGED:
        return tree.args[2:]
    if tree.op == "pow":
        return tree.args[1:] if tree.args[0].op == "neg" else ()
    return tree.args[-1:] if tree.op in ("factorial", "binomial") else ()


def _terms(tree: Node) -> list[Node]:
    if tree.op in ("add", "neg", "mul"):
        return [name for arg in tree.args for name in _terms(arg)]
    return [tree] if tree.op in ("sym", "call") else []
