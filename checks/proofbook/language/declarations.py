"""Declarations, such as `random X_i` or `convex f`, and the claim that a statement makes under them.

A reader keeps one `Glossary` for a statement and its givens. It asks it for the term of each name, and
then has it close what was read into a `Claim`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from proofbook.language import build as b
from proofbook.language import randomness, vocabulary
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.independence import distribution
from proofbook.language.latex_names import LETTERS
from proofbook.language.meaning import Claim, defined
from proofbook.language.sorts import INT, REAL, Sort, SortError
from proofbook.language.spelling import suggestion
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, lam, make, open_lam, substitute, var, variables
from proofbook.language.tokens import ParseError, plain_name
from proofbook.language.vocabulary import for_all

DIMENSION = s.dimension("d")
FINITE_READING = "Each expectation and variance that is written is taken to be finite."
NUMBER_READING = "d is any number here, and not the dimension, which is tr(identity(d))."

_SYMMETRIC = s.symmetric(DIMENSION)
_SORTS = {
    "integer": INT,
    "vector": s.vector(DIMENSION),
    "matrix": s.matrix(DIMENSION, DIMENSION),
    **dict.fromkeys(("symmetric", "positive definite", "positive semidefinite"), _SYMMETRIC),
}
_RANDOM = ("random", "independent", "iid")
_OF_MATRICES = {
    "positive definite": vocabulary.positive_definite,
    "positive semidefinite": vocabulary.positive_semidefinite,
}
_OF_FUNCTIONS = {
    "convex": vocabulary.convex,
    "concave": vocabulary.concave,
    "increasing": vocabulary.increasing,
    "decreasing": vocabulary.decreasing,
}
_FUNCTIONS = ("function", *_OF_FUNCTIONS)
KINDS = (*_RANDOM, *_SORTS, *_FUNCTIONS)

_KIND = re.compile(r"\s*(" + "|".join(KINDS).replace(" ", r"[\s-]+") + r")s?(?![\w'])", re.IGNORECASE)
_SUBJECT = re.compile(r"\\?([A-Za-z][A-Za-z0-9]*'*)(?:_\\?(\w+)|_\{\\?([\w, ]+)\}|\[([\w, ]+)\])?('*)")


class Subject(NamedTuple):
    """What is declared: `X` has no index, `X_i` has one, and `X_1` is a name of its own with none."""

    name: str
    indices: int = 0


class Declaration(NamedTuple):
    """One of `KINDS`, and what it is said of."""

    kind: str
    subjects: tuple[Subject, ...]


def read_declarations(text: str) -> list[Declaration]:
    """Read `vector u, w_t`, in plain text or in simple LaTeX. `random vector X` gives two declarations."""
    kinds, position = [], 0
    while found := _KIND.match(text, position):
        kinds.append(" ".join(found[1].lower().replace("-", " ").split()))
        position = found.end()
    if not kinds:
        advice = suggestion(text.strip().partition(" ")[0], KINDS) or f": {', '.join(KINDS)}"
        raise ParseError(f"a declaration starts with its kind{advice}", text, 0)
    subjects = []
    for part in re.split(r",(?![^{[]*[]}])", text[position:]):
        subjects.append(_subject(part.strip(), text, position + len(part) - len(part.lstrip())))
        position += len(part) + 1
    return [Declaration(kind, tuple(subjects)) for kind in kinds]


def _subject(written: str, text: str, position: int) -> Subject:
    found = _SUBJECT.fullmatch(plain_name(written))
    if found is None:
        raise ParseError("expected a name such as X or X_i, with commas between names", text, position)
    name, subscript, primes = found[1], found[2] or found[3] or found[4], found[5]
    if not subscript:
        return Subject(name + primes)
    indices = [index.strip() for index in subscript.split(",")]
    if all(len(index) == 1 and index.isalpha() for index in indices):
        return Subject(name + primes, len(indices))
    if len(indices) > 1 or found[4]:
        raise ParseError("each index of a family is one letter, as in X_i or A_{i,j}", text, position)
    return Subject(f"{name}_{subscript}{primes}")


class Glossary:
    """What each name of one claim stands for. Its methods raise `SortError`, in words for the user."""

    def __init__(self, declarations: Iterable[Declaration] = (), integers: Iterable[str] = ()) -> None:
        self.declarations = list(dict.fromkeys(declarations))
        self._kinds: dict[Subject, set[str]] = {Subject(name): {"integer"} for name in integers}
        # A function's domain is that of its first use.
        self._functions: dict[Subject, Term] = {}
        for kind, subjects in self.declarations:
            for subject in subjects:
                self._kinds.setdefault(subject, set()).add(kind)
        for subject, kinds in self._kinds.items():
            _require_compatible(subject, kinds)

    def kinds(self, name: str, indices: int = 0) -> set[str]:
        """What is declared of a name, or of the family that has this many indices."""
        return self._kinds.get(Subject(name, indices), set())

    @property
    def integers(self) -> list[str]:
        """The names that are declared integers."""
        return [
            name for (name, indices), kinds in self._kinds.items() if kinds == {"integer"} and not indices
        ]

    def declares(self, name: str, functions: bool = False, integers: bool = True) -> bool:
        """Whether a name or its family is declared: only as a function, or not only as one integer."""
        kinds = self.kinds(name) | self.kinds(name, self.index_count(name))
        if functions:
            return not kinds.isdisjoint(_FUNCTIONS)
        return bool(kinds if integers or self.index_count(name) else kinds - {"integer"})

    def index_count(self, name: str) -> int:
        """How many indices the declared family of this name has, or 0 if there is none."""
        return max((subject.indices for subject in self._kinds if subject.name == name), default=0)

    def takes_brackets(self, name: str, indices: int = 0) -> bool:
        """Whether brackets after a name hold its arguments, or the indices that it lacks."""
        lacks_indices = not indices and not self.kinds(name) and self.index_count(name) > 0
        return lacks_indices or self.is_function(name, indices)

    def element(self, whole: Term, indices: Sequence[Term]) -> Term:
        """A component of a vector."""
        return reduce(lambda outer, index: outer[_as_index(index)], indices, whole)

    def is_function(self, name: str, indices: int = 0) -> bool:
        """Whether brackets after this name hold its arguments, and not a factor."""
        return not self.kinds(name, indices).isdisjoint(_FUNCTIONS)

    def is_random(self, name: str, indices: int = 0) -> bool:
        """Whether this is a random variable, or a family of them."""
        return not self.kinds(name, indices).isdisjoint(_RANDOM)

    def sort(self, name: str, indices: int = 0) -> Sort:
        """The sort of the name's values."""
        sorts = {_SORTS[kind] for kind in self.kinds(name, indices) if kind in _SORTS}
        return _SYMMETRIC if _SYMMETRIC in sorts else sorts.pop() if sorts else REAL

    def term(self, name: str, indices: Sequence[Term] = (), arguments: Sequence[Term] = ()) -> Term:
        """The term for `x`, `x_i`, `f(x)` or `f_t(x)`.

        A letter in an index is an integer there, whichever sort the reader gave it. An undeclared name with
        indices is a real sequence, and one with arguments is a real function.
        """
        subject, places = self._resolved(name, indices)
        if arguments:
            function, actual = self._applied(subject, places, arguments)
            return function(*actual)
        if self.is_function(*subject):
            raise SortError(f"{subject.name} is declared a function, so it needs an argument")
        if len(places) == 1 and not self.kinds(*subject) and self.sort(subject.name).kind == "vector":
            return self._value(Subject(subject.name), [])[places[0]]
        if places and not self.kinds(*subject) and (kinds := self.kinds(subject.name) - {"integer"}):
            kind = min(kinds)
            raise SortError(f"{name} is declared with no index: for a family, declare '{kind} {name}_i'")
        if not self.kinds(*subject) and len(places) != (count := self.index_count(subject.name)) and count:
            raise SortError(
                f"{name} is declared a family, with {count} {'index' if count == 1 else 'indices'}"
            )
        is_product = name[1:] and name not in LETTERS and all(s.is_array(self.sort(x)) for x in name)
        if is_product and not self.kinds(*subject):
            raise SortError(f"{name} would be a new number: for a product, write {'*'.join(name)}")
        if subject == Subject("I") and not self.kinds("I") and self._has_arrays:
            return Term("identity", (), DIMENSION)
        return self._value(subject, places)

    def gradient(self, name: str, indices: Sequence[Term], arguments: Sequence[Term]) -> Term:
        """The gradient of `f` or `f_t` at a vector, or its derivative at a number."""
        if len(arguments) != 1:
            raise SortError(f"a gradient of {name} is taken at one argument")
        function, actual = self._applied(*self._resolved(name, indices), arguments)
        return vocabulary.gradient(function, *actual)

    def condition_on_bound(self, name: str, body: Term) -> Term:
        """What is declared of a name that a quantifier binds in `body`, beyond its sort."""
        uses = [x.sort for x in body.free if x.name in (name, vocabulary.NABLA + name)]
        is_whole = uses and not any(s.is_number(sort) or s.is_array(sort) for sort in uses)
        if is_whole and not self.is_random(name):
            raise SortError(f"{name} is a function or a sequence, and a quantifier cannot range over those")
        shapes = [say for kind, say in _OF_MATRICES.items() if kind in self.kinds(name)]
        return b.And(*[say(var(name, _SYMMETRIC)) for say in shapes])

    @property
    def _has_arrays(self) -> bool:
        return any(s.is_array(self.sort(*subject)) for subject in self._kinds)

    def _resolved(self, name: str, indices: Sequence[Term]) -> tuple[Subject, list[Term]]:
        if len(indices) == 1 and indices[0].op == "num" and self.kinds(f"{name}_{indices[0].data}"):
            return Subject(f"{name}_{indices[0].data}"), []
        apart = [x.name for x in self._kinds if re.fullmatch(rf"{re.escape(name)}_\d+", x.name)]
        if apart and len(indices) == 1 and indices[0].op != "num":
            raise SortError(
                f"{apart[0]} is declared on its own, so {name}[{indices[0]}] would never be it: "
                f"declare the family {name}_i instead"
            )
        return Subject(name, len(indices)), [_as_index(index) for index in indices]

    def _value(self, subject: Subject, places: Sequence[Term]) -> Term:
        sort = self.sort(*subject)
        if self.is_random(*subject):
            return randomness.random_variable(subject.name, *places, sort=sort)
        for _ in places:
            sort = s.sequence(sort)
        return reduce(lambda whole, index: make("at", whole, index), places, var(subject.name, sort))

    def _applied(
        self, subject: Subject, places: list[Term], arguments: Sequence[Term]
    ) -> tuple[Term, list[Term]]:
        if self.kinds(*subject) and not self.is_function(*subject):
            raise SortError(
                f"{subject.name} is not declared a function: for a product, write {subject.name}*(...)"
            )
        sorts = [*[INT] * len(places), *[s.widen(argument.sort) for argument in arguments]]
        if not all(map(s.is_value, sorts)):
            raise SortError(f"the arguments of {subject.name} must be numbers, vectors or matrices")
        function = self._functions.setdefault(
            subject, var(subject.name, s.function(*sorts, REAL, borel=True))
        )
        wanted = vocabulary.parameter_sorts(function)
        actual = [as_sort(value, sort) for value, sort in zip([*places, *arguments], wanted, strict=False)]
        if len(sorts) != len(wanted) or not all(map(s.fits, [value.sort for value in actual], wanted)):
            before, now = (", ".join(sort.kind for sort in some[len(places) :]) for some in (wanted, sorts))
            raise SortError(f"{subject.name} takes ({before}) in one place and ({now}) in another")
        return function, actual

    def hypotheses(self, *terms: Term) -> list[Term]:
        """What the declarations say of the variables of these terms."""
        used = {x.name for x in variables(*terms)}
        found: list[Term] = []
        for kind, subjects in self.declarations:
            present = [x for x in subjects if x.name in used or vocabulary.NABLA + x.name in used]
            if kind in ("independent", "iid"):
                found += self._independence(kind, present)
            elif kind in _OF_MATRICES:
                found += [self._of_each(x, self._value, _OF_MATRICES[kind]) for x in present]
            elif kind in _OF_FUNCTIONS:
                applied = [x for x in present if x in self._functions]
                found += [self._of_each(x, self._function_at, _OF_FUNCTIONS[kind]) for x in applied]
        return [*found, *vocabulary.differentiability(*terms)]

    def _function_at(self, subject: Subject, places: Sequence[Term]) -> Term:
        function = self._functions[subject]
        sorts = vocabulary.parameter_sorts(function)[len(places) :]
        if len(sorts) > 1:
            raise SortError(f"{subject.name} takes several arguments, so it can only be declared a function")
        x = var("x", sorts[0])
        return lam(x, function(*places, x)) if places else function

    def _of_each(
        self, subject: Subject, member: Callable[[Subject, list[Term]], Term], say: Callable[[Term], Term]
    ) -> Term:
        places = [var("i" + "'" * count, INT) for count in range(subject.indices)]
        return for_all(places, randomness.surely(say(member(subject, places))))

    def _independence(self, kind: str, subjects: list[Subject]) -> list[Term]:
        i = var("i", INT)
        if any(subject.indices > 1 for subject in subjects):
            raise SortError(f"a family that is declared {kind} has one index")
        members = [self._value(subject, [i] if subject.indices else []) for subject in subjects]
        families = [member for member in members if i in member.free]
        wholes = [randomness.whole_family(member, i) if member in families else member for member in members]
        found = [randomness.independent_family(member, i) for member in families]
        found += b.conjuncts(randomness.mutually_independent(*wholes))
        if kind == "iid":
            found += [randomness.identically_distributed(member, i) for member in families]
            firsts = [lam(OUTCOME, substitute(member, {i: b.ONE})) for member in members]
            laws = [distribution(AMBIENT, first) for first in firsts]
            found += [b.Eq(laws[0], law) for law in laws[1:]]
        return found

    def adopt(self, terms: Sequence[Term]) -> list[Term]:
        """Terms that were built elsewhere, with each variable as it is declared here."""
        values: dict[Term, Term] = {}
        sizes: dict[Sort, Sort] = {}
        for x in variables(*terms):
            subject = Subject(x.name, 0 if self.kinds(x.name) else self.index_count(x.name))
            if not self.declares(x.name, integers=False):
                continue
            if self.is_function(*subject) and s.is_function(x.sort):
                self._functions[subject] = x
                continue
            places = [var("i", INT)] * subject.indices
            own = [y for y in self.term(x.name, places).free if y.name == x.name][0]
            sizes |= dict.fromkeys(s.sort_variables(x.sort) if s.is_array(x.sort) else (), DIMENSION)
            if not s.fits(own.sort, s.replace_sorts(x.sort, sizes)):
                raise SortError(
                    f"the symbol {x.name} is {x.sort}, so it cannot be declared {min(self.kinds(*subject))}"
                )
            values[x] = own
        return [substitute(term, values, sizes) for term in terms]

    def close(self, statement: Term, givens: Iterable[Term] = (), exact: Iterable[Term] = ()) -> Claim:
        """The claim that `statement` follows from the givens and the declarations.

        What is said of random variables is meant almost surely, a given with a free index holds for every
        value of it, and the statement's expectations are finite. `exact` are more givens, whose free indices
        are variables like any other.
        """
        parts, kept = ([part for given in some for part in b.conjuncts(given)] for some in (givens, exact))
        for part in (statement, *parts):
            _require_one_reading(part)
        declared = self.hypotheses(statement, *parts, *kept)
        statement, *parts = _with_integer_indices(statement, parts)
        named = {x for x in variables(statement, *parts) if "integer" in self.kinds(x.name)}
        statement, *kept = map(randomness.surely, (statement, *kept))
        assumed = [*kept, *_universal(parts, statement, named), *declared, *finiteness(statement)]
        statement, *assumed = _with_distinct_names([statement, *assumed])
        return Claim(statement, tuple(dict.fromkeys(assumed)))


def _require_compatible(subject: Subject, kinds: set[str]) -> None:
    sorts = {s.widen(_SORTS[kind]) for kind in kinds if kind in _SORTS}
    mixed = not kinds.isdisjoint(_FUNCTIONS) and not kinds.issubset(_FUNCTIONS)
    if len(sorts) > 1 or mixed:
        raise SortError(f"{subject.name} cannot be both {' and '.join(sorted(kinds))}")


def _require_one_reading(statement: Term) -> None:
    """Refuse a statement that people would not read outcome by outcome, though `surely` would."""
    if not randomness.is_random(statement):
        return
    op, parts = statement.op, list(statement.args)
    if op in ("forall", "exists"):
        x, body = open_lam(parts[0])
        if op == "exists" and x.sort != INT:
            raise SortError(
                f"it is ambiguous whether {x} may be random: put 'almost surely:' before or after 'for some'"
            )
        parts = [body]
    elif op == "implies" and randomness.is_random(parts[0]) and _means(parts[1]) - _means(parts[0]):
        raise SortError(
            f"it is ambiguous whether {parts[0]} is assumed of one outcome or of all: "
            "make it a given, or put 'almost surely:' before the whole"
        )
    elif op not in ("implies", "and", "or", "not", "iff"):
        return
    for part in parts:
        _require_one_reading(part)


def _means(term: Term) -> set[Term]:
    """The outermost parts that depend on the distribution of the outcome."""
    if AMBIENT not in term.free:
        return set()
    is_mean = term.op in ("expect", "variance", "almost", "named")
    return {term} if is_mean else set().union(*map(_means, term.args))


def as_sort(value: Term, sort: Sort) -> Term:
    """`value`, except that a 0 where an array is wanted is the zero array."""
    return Term("zero", (), s.widen(sort)) if value == b.ZERO and s.is_array(sort) else value


def _as_index(index: Term) -> Term:
    """The letters of an index are integers, but for those that are rounded, as t is in `floor(t)`."""
    if index.sort == INT:
        return index
    if index.op == "var" and index.sort == REAL:
        return var(index.name, INT)
    if index.sort != REAL or index.op not in ("add", "sub", "neg", "mul", "abs", "min", "max"):
        raise SortError(f"an index must be an integer, and {index} need not be one")
    return index.with_args(map(_as_index, index.args))


def free_indices(*terms: Term) -> set[Term]:
    """The free variables that stand in an index."""
    found: set[Term] = set()
    for term in subterms(*terms, closed=False):
        if term.op in ("at", "component"):
            found |= term.args[1].free
        elif term.op == "apply":
            pairs = zip(term.args[1:], vocabulary.parameter_sorts(term.args[0]), strict=True)
            found.update(*[argument.free for argument, sort in pairs if sort == INT])
    return {x for x in found if x.sort == INT}


def _with_integer_indices(statement: Term, givens: list[Term]) -> list[Term]:
    """A letter that is an index is an integer wherever it is the same variable.

    That is throughout one given, and throughout the claim unless the statement uses the letter as a number
    alone. The t of `P[X > t]` stays real beside the given `a_t > 0`.
    """
    own = free_indices(statement)
    shared = own | {i for i in free_indices(*givens) if var(i.name) not in statement.free}
    return [
        substitute(part, {var(i.name): i for i in shared | free_indices(part)})
        for part in (statement, *givens)
    ]


def _universal(givens: list[Term], statement: Term, integers: set[Term]) -> Iterator[Term]:
    """Each given, for every value of its free indices.

    A declared integer that the rest of the claim speaks of is one number, as k is in `x_k = 0`, `k <= n`.
    A given such as `t >= 1`, on an index that the statement does not have, says where the index ranges.
    """
    plain = [given for given in givens if not free_indices(given)]
    running = free_indices(*givens) - (integers & statement.free.union(*[given.free for given in plain]))
    ranges = [given for given in plain if given.free & (running - statement.free)]
    for given in givens:
        if given in ranges:
            continue
        bound = (free_indices(given) & running) if given not in plain else set()
        limits = _limits_on(bound, ranges, running - statement.free)
        bound |= running & (frozenset().union(*[limit.free for limit in limits]) - statement.free)
        # `eta_t = 1/t` says nothing at t = 0.
        domain = [p for p in b.conjuncts(defined(given)) if p.free and p.free <= bound] if bound else []
        yield for_all(variables(*bound), b.Implies(b.And(*limits, *domain), _surely_each(given)))


def _surely_each(given: Term) -> Term:
    """Almost surely at all integers is the same as at each, which is how a free index is read."""
    if given.op != "forall" or given.args[0].data != INT or not randomness.is_random(given):
        return randomness.surely(given)
    i, body = open_lam(given.args[0])
    is_guarded = body.op == "implies" and not randomness.is_random(body.args[0])
    guard, said = body.args if is_guarded else (b.TRUE, body)
    return b.And(*[b.ForAll(i, b.Implies(guard, _surely_each(part))) for part in b.conjuncts(said)])


def _limits_on(indices: set[Term], ranges: list[Term], running: set[Term]) -> list[Term]:
    """The ranges that bear on these indices, also through others, as `j <= n` does through `i <= j`."""
    limits = [limit for limit in ranges if limit.free & indices & running]
    reached = indices | (running & frozenset().union(*[limit.free for limit in limits]))
    return limits if reached == indices else _limits_on(reached, ranges, running)


def _with_distinct_names(terms: list[Term]) -> list[Term]:
    """A witness names each variable, so beside a number x the sequence x_i is called `x_`."""
    free = variables(*terms)
    names = [x.name for x in free]
    families = [x for x in free if x.sort.kind == "sequence" or vocabulary.parameter_sorts(x)[:1] == [INT]]
    renamed = {x: var(x.name + "_", x.sort) for x in families if names.count(x.name) > 1}
    terms = [substitute(term, renamed) for term in terms]
    names = [x.name for x in variables(*terms)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise SortError(
            f"{twice[0].rstrip('_')} stands for two kinds of thing: give one of them another name"
        )
    return terms


def finiteness(statement: Term) -> list[Term]:
    """That each mean of a random variable in the statement is finite, and no other domain condition."""
    if AMBIENT not in statement.free:
        return []
    return list(b.conjuncts(_only_finiteness(defined(statement))))


def _only_finiteness(condition: Term) -> Term:
    if condition.op == "and":
        return b.And(*map(_only_finiteness, condition.args))
    if condition.op == "implies":
        parts = b.conjuncts(_only_finiteness(condition.args[1]))
        return b.And(*[b.Implies(condition.args[0], part) for part in parts])
    if condition.op == "forall":
        x, body = open_lam(condition.args[0])
        return b.And(*[b.ForAll(x, part) for part in b.conjuncts(_only_finiteness(body))])
    return condition if condition.op == "integrable" and AMBIENT in condition.args[0].free else b.TRUE


def readings(claim: Claim) -> list[str]:
    """What a claim that a `Glossary` closed assumes, though the user did not write it."""
    found = [FINITE_READING] if any(map(is_finiteness, claim.givens)) else []
    has_number = any(x.name == DIMENSION.name and s.is_number(x.sort) for x in claim.variables)
    if has_number and any(DIMENSION in s.sort_variables(x.sort) for x in claim.variables):
        found.append(NUMBER_READING)
    return found


def is_finiteness(given: Term) -> bool:
    """Whether a given only says that an expectation is finite."""
    return given != b.TRUE and _only_finiteness(given) == given
