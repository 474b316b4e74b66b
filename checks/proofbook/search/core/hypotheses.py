"""Draws from the hypotheses what a goal is likely to need: instances, and names for what exists.

A universal hypothesis is used where its functions and sequences meet those of the goal: if it speaks of
`x[t + 1]` and the goal of `x[n]`, then at t = n - 1. A second round does the same for the terms that the
first has brought in. A variable that no such place fixes takes the goal's values of its sort.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import Sort
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, var, variables
from proofbook.language.vocabulary import is_definition_of_a_shape
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core.forms import (
    BINDERS,
    QUANTIFIED,
    atoms_of,
    is_opaque,
    is_plain,
    notable,
    opaque_terms,
    surface,
)
from proofbook.search.core.matching import HOLE, Matcher, holes
from proofbook.search.core.steps import Forward, detach
from proofbook.search.core.tactics import Search

MAX_CANDIDATES, MAX_A_HYPOTHESIS, MAX_INSTANCES = 5, 16, 120
# A contradiction is sought among the terms of this many of the latest hypotheses.
LATEST = 3
_NAMING = ("var", "at", "apply", "first", "second")
_APPLYING = ("apply", "at", "component")

# A function or a sequence, and the number of one of its arguments. None stands for any function.
Place = tuple[Term | None, int]
Chain = tuple[Term, ...]


def by_logic(goal: Goal) -> Proof | None:
    """Treat a quantified conclusion as one truth value, if the hypotheses speak of that very statement."""
    wanted = {term for term in surface(normal(goal.conclusion)) if term.op in QUANTIFIED}
    if all(atoms_of(hypothesis).isdisjoint(wanted) for hypothesis in goal.hypotheses):
        return None
    return by_linear(goal)


@remembered(1 << 15)
def _hides_terms(term: Term) -> bool:
    """Only the normal form shows the entries of an explicit sequence, and the terms of a short sum."""
    is_short = term.op in ("sum", "product") and not term.args[2].free
    return is_short or term.op == "sequence" or any(map(_hides_terms, term.args))


def _views(term: Term) -> list[Term]:
    return [term, normal(term)] if _hides_terms(term) else [term]


@remembered(1 << 12)
def arguments(term: Term) -> tuple[tuple[Place, Term], ...]:
    """What each function and sequence is applied to, under a binder too if it is a closed term."""
    found = []
    for part in subterms(*_views(term), closed=False):
        if part.op in _APPLYING:
            head = part.args[0] if part.args[0].op == "var" and not holes(part.args[0]) else None
            found += [((head, place), arg) for place, arg in enumerate(part.args[1:]) if not arg.loose]
    return tuple(dict.fromkeys(found))


@remembered(1 << 12)
def _applications(term: Term) -> frozenset[tuple[Term | None, ...]]:
    """Each function with its arguments, in normal form. None stands for what a binder reaches into."""
    found = [part for part in subterms(*_views(term), closed=False) if part.op in _APPLYING]
    return frozenset(tuple(None if arg.loose else normal(arg) for arg in part.args) for part in found)


def _may_be_one(ours: tuple[Term | None, ...], theirs: tuple[Term | None, ...]) -> bool:
    return len(ours) == len(theirs) and all(
        x == y or None in (x, y) for x, y in zip(ours, theirs, strict=True)
    )


@remembered(1 << 10)
def _by_sort(wanted: Term) -> dict[Sort, list[Term]]:
    """The values that a statement names, the likeliest first."""
    applied = [arg for _, arg in arguments(wanted)]
    named = [
        t for t in subterms(*_views(wanted)) if t.op in _NAMING and (t.op == "var" or not s.is_number(t.sort))
    ]
    found: dict[Sort, list[Term]] = {}
    for term in dict.fromkeys(applied + named):
        if s.is_value(term.sort):
            found.setdefault(term.sort, []).append(term)
            if term.sort == s.INT and term in applied:
                found.setdefault(s.REAL, []).append(term)
    return found


def _terms_of(statement: Term) -> tuple[Term, ...]:
    """That a mean exists speaks of that mean."""
    return (Term("expect", statement.args),) if statement.op == "integrable" else notable(statement)


def _inner_universal(statement: Term) -> Term:
    """The universal statement that this one is, perhaps under a guard; or else `true`."""
    rest = statement.args[1] if statement.op == "implies" else statement
    return rest if rest.op == "forall" else b.TRUE


class _Round:
    """One pass over the hypotheses, for the terms of `about`. The first pass also guesses by sort."""

    def __init__(self, prover: Search, forward: Forward, about: list[Term], is_first: bool) -> None:
        self.prover, self.forward, self.about, self.is_first = prover, forward, about, is_first
        self.matcher = Matcher(prover.budget)
        self.arguments = list(dict.fromkeys(entry for term in about for entry in arguments(term)))
        self.known = {(place, normal(arg)) for place, arg in self.arguments}
        self.applications = frozenset().union(*map(_applications, about))
        self.guesses = self._guesses() if is_first else {}

    def _guesses(self) -> dict[Sort, list[Term]]:
        found, fixed = dict(_by_sort(self.about[0])), self.prover.fixed
        topical = [*reversed(fixed), *self.prover.topics]
        for sort in dict.fromkeys(x.sort for x in topical):
            found.setdefault(sort, [x for x in topical if x.sort == sort])
        # Under 'for all Q', what is known of all laws is wanted of Q, and seldom of the prior.
        if fixed and fixed[-1].sort.kind == "law":
            found[fixed[-1].sort] = [fixed[-1]]
        # A statement about all samples and laws may be needed for a part that mentions only the law.
        for x in variables(*[h for h in self.forward.goal.hypotheses[-4 * LATEST :] if h.op != "forall"]):
            if x.sort.kind == "sequence":
                found.setdefault(x.sort, [x])
        return found

    def _matched(self, body: Term, hole: Term) -> list[Term]:
        """The values at which the body's terms meet ours, less those that another value outdoes."""
        met: dict[Term, set[tuple[Place, Term]]] = {}
        written: dict[Term, Term] = {}
        for (head, number), pattern in arguments(body):
            for place, arg in self.arguments if holes(pattern) == {hole} else ():
                if place[1] == number and (head == place[0] or None in (head, place[0])):
                    for match in islice(self.matcher.matches(pattern, arg), 1):
                        if (value := match.values.get(hole.name)) is not None and value.sort != s.BOOL:
                            written.setdefault(normal(value), value)
                            met.setdefault(normal(value), set()).add((place, normal(arg)))
        return [written[x] for x, ours in met.items() if not any(ours < theirs for theirs in met.values())]

    def _inside_terms(self, body: Term, hole: Term) -> Iterator[Term]:
        """For a variable such as the rate of a generating function, which is the argument of no function."""
        for pattern in notable(body):
            if is_opaque(pattern) and hole in pattern.free and pattern.op not in _APPLYING:
                for term in [t for part in self.about for t in _terms_of(part) if t.op == pattern.op]:
                    for match in islice(self.matcher.matches(pattern, term), 1):
                        if hole.name in match.values:
                            yield match.values[hole.name]

    def chains(self, hypothesis: Term, is_alone: bool = True) -> Iterator[Chain]:
        """Values for the variables of a universal statement, and of those directly inside it."""
        (function,) = hypothesis.args
        hole = var(HOLE, function.data)
        body = call(function, hole)
        values = self._matched(body, hole) or list(dict.fromkeys(self._inside_terms(body, hole)))
        is_guess = not values and any(hole in arg.free for _, arg in arguments(body))
        is_alone = is_alone and _inner_universal(body) == b.TRUE
        if not values:
            values = self.guesses.get(hole.sort, [])
        if is_guess and hole.sort == s.INT:
            values = [value for value in values if value in self.prover.fixed]
        if (
            not values
            and self.is_first
            and is_alone
            and hole.sort == s.INT
            and not opaque_terms(self.about[0])
        ):
            # What holds at every index bounds the constants in it, as |x[i]| <= c does.
            shared = hypothesis.free & self.about[0].free
            values = [b.ONE] if any(x.sort == s.REAL for x in shared) else []
        for value in values[:MAX_CANDIDATES]:
            instance = call(function, value)
            inner = _inner_universal(instance)
            if is_guess and not is_alone and value not in self.prover.fixed and self.adds_terms(instance):
                continue
            is_void = instance.op == "implies" and normal(instance.args[0]) == b.FALSE
            if is_void or not (is_guess or self.meets(instance)):
                continue
            for rest in [()] if inner == b.TRUE else self.chains(inner, is_alone=False):
                yield value, *rest

    def meets(self, instance: Term) -> bool:
        """Whether all the arguments of some function agree with the goal's, and not just one."""
        ours = _applications(instance)
        alike = [(x, y) for x in ours for y in self.applications if x[0] == y[0]]
        return not alike or any(_may_be_one(*pair) for pair in alike)

    def adds_terms(self, instance: Term) -> bool:
        return any((place, normal(arg)) not in self.known for place, arg in arguments(instance))

    def run(self, used: set[Term], room: int) -> int:
        """Gives the number of instances. `used` are the hypotheses that have had one."""
        forward, count, index, inner = self.forward, 0, 0, set[Term]()
        # A guard is easiest to see before the instances crowd round it.
        given = forward.goal.hypotheses if self.is_first else ()
        for implication in [h for h in given if h.op == "implies"]:
            self._bring_out(implication)
        while index < len(forward.goal.hypotheses) and count < room:
            hypothesis = forward.goal.hypotheses[index]
            index += 1
            if hypothesis.op == "implies" and self.is_first and index > len(given):
                self._bring_out(hypothesis)
            elif hypothesis.op == "forall" and hypothesis not in inner:
                # Its instances are endless, and `search/convexity` knows which are wanted.
                if is_definition_of_a_shape(hypothesis):
                    continue
                is_again = hypothesis in used and not self.is_first
                for chain in islice(self.chains(hypothesis), MAX_A_HYPOTHESIS):
                    if not (is_again and self.adds_terms(_at(hypothesis, chain))):
                        count += self._specialise(hypothesis, chain, inner)
                        used.add(hypothesis)
        for implication in [h for h in given if h.op == "implies" and count]:
            self._bring_out(implication)
        return count

    def _specialise(self, statement: Term, chain: Chain, inner: set[Term]) -> int:
        forward, before = self.forward, len(self.forward.goal.hypotheses)
        for place, value in enumerate(chain):
            if statement not in forward.goal.hypotheses:
                break
            if place:
                inner.add(statement)
            instance = call(statement.args[0], value)
            if _is_new(forward, instance):
                forward.step("specialise", (statement, value))
            if instance.op == "implies":
                self._bring_out(instance, is_instance=True)
            statement = _inner_universal(instance)
        self.prover.instances.update(forward.goal.hypotheses[before:])
        return int(len(forward.goal.hypotheses) > before)

    def _bring_out(self, implication: Term, is_instance: bool = False) -> None:
        """Arithmetic sees a plain conclusion under its guard, but nothing else does."""
        forward, (guard, conclusion) = self.forward, implication.args
        if not _is_new(forward, conclusion):
            return
        is_range = is_instance and all(x.sort == s.INT for x in guard.free)
        is_worth_a_try = is_range or not is_plain(conclusion)
        if not _is_new(forward, guard) or (is_worth_a_try and forward.have(guard, self.prover.evident)):
            detach(forward, implication)


def _at(statement: Term, chain: Chain) -> Term:
    for value in chain:
        statement = call(_inner_universal(statement).args[0], value)
    return statement


def _has_binder(statement: Term) -> bool:
    return any(term.op in BINDERS for term in opaque_terms(statement))


def instantiate(prover: Search, forward: Forward, about: Term | None = None) -> None:
    """Use the universal hypotheses where they bear on `about`, which is the conclusion unless it is given."""
    about = forward.goal.conclusion if about is None else about
    given = forward.goal.hypotheses
    if normal(about) == b.FALSE:
        about = b.And(*given[-LATEST:][::-1])
    if not any(h.op in ("forall", "implies") for h in given):
        return
    used: set[Term] = set()
    count = _Round(prover, forward, [about], True).run(used, MAX_INSTANCES)
    near = [h for h in given[-4 * LATEST :] if not h.free.isdisjoint(about.free) and not _has_binder(h)]
    brought = [h for h in (*forward.goal.hypotheses[len(given) :], *near) if h.op in RELATIONS]
    if any(entry not in arguments(about) for h in brought for entry in arguments(h)):
        count += _Round(prover, forward, [about, *brought], False).run(used, MAX_CANDIDATES * LATEST)
    prover.budget.spend(1 + count // 4)


def unlock(prover: Search, forward: Forward, assumed: Term) -> None:
    """A block may have assumed the same universal statement, with its domain conditions spelt out."""
    for hypothesis in forward.goal.hypotheses:
        premise = hypothesis.args[0] if hypothesis.op == "implies" else b.TRUE
        alike = any(
            part.op == "forall" and part.args[0].data == assumed.args[0].data for part in b.conjuncts(premise)
        )
        if alike and _is_new(forward, hypothesis.args[1]) and forward.have(premise, prover.guess):
            detach(forward, hypothesis)


def _is_new(forward: Forward, statement: Term) -> bool:
    return bool(set(b.conjuncts(statement)).difference(forward.goal.hypotheses))


def with_names(prover: Search, start: int, goal: Goal) -> Proof | None:
    """Prove a goal, with a name for each value that a hypothesis from `start` on says exists."""
    forward = Forward(goal)
    while start < len(forward.goal.hypotheses):
        hypothesis = forward.goal.hypotheses[start]
        if hypothesis.op == "exists":
            (body,) = hypothesis.args
            forward.step("obtain", (hypothesis, fresh(body.hint, body.data, *forward.goal.terms)))
        if hypothesis.op == "forall" and hypothesis.args[0].data != s.INT:
            unlock(prover, forward, hypothesis)
        start += 1
    return forward.finish(prover.prove(forward.goal))
