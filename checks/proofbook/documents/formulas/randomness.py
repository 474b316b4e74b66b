"""Decides which symbols vary under an expectation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from proofbook.documents.formulas.declarations import RANDOM_KINDS, Declared
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    NO_LAW,
    ZERO,
    Node,
    bound_in,
    head_of,
    is_capital,
    key_of,
    letter,
    parts,
    symbols,
    walk,
)

Depends = Callable[[Node, Node], bool]


def outside_means(tree: Node) -> Iterator[Node]:
    """The symbols and unknown functions that stand outside every mean."""
    if tree.op in ("sym", "call"):
        yield tree
    if tree.op not in ("sym", "opaque", *AVERAGES):
        for part in parts(tree):
            yield from outside_means(part)


def without_means(tree: Node) -> Node:
    """With a zero for each mean."""
    return ZERO if tree.op in AVERAGES else tree._replace(args=tuple(map(without_means, tree.args)))


def _is_conditional(mean: Node) -> bool:
    """Whether it is given a random variable, and so is one. Given an event, it is a number."""
    conditions = mean.args[3 if mean.op == "covariance" else 2 :]
    return any(x.op not in ("rel", "and", "or", "not", "event") for x in conditions)


def _centring(sides: Sequence[Node]) -> Iterator[Node]:
    """The means that stand in a sum with their own operand, as in T - E[T]. Nobody centres a constant."""
    for total in (part for part in walk(*sides) if part.op == "add"):
        terms = [term.args[0] if term.op == "neg" else term for term in total.args]
        yield from (term for term in terms if term.op == "expect" and term.args[1] in terms)


def _key(tree: Node) -> str:
    return key_of(head_of(tree)) + ("()" if tree.op == "call" else "")


class Randomness:
    """Under a mean, what is declared or drawn varies. Failing that, all varies that stands under means alone.

    `laws` are the subscripts of the means. `inferred` are the symbols that vary though nobody said so.
    """

    def __init__(
        self,
        sides: Sequence[Node],
        others: Sequence[Node],
        declared: Declared,
        depends: Depends,
        capitals: bool,
    ) -> None:
        self.declared, self.depends, self.capitals = declared, depends, capitals
        self.means = [part for part in walk(*sides, *others) if part.op in AVERAGES]
        self.laws = list(dict.fromkeys(mean.args[0] for mean in self.means))
        self.outside = {_key(x) for side in sides for x in outside_means(side)}
        self.bound = bound_in(*sides, *others)
        self.sources = [x for kind, subjects in declared.said if kind in RANDOM_KINDS for x in subjects]
        self.inferred: dict[Node, None] = {}
        self._varying: dict[Node, set[str]] = {law: set() for law in self.laws}
        for mean in self.means:
            self._varying[mean.args[0]] |= set(map(_key, self._varying_in(mean)))
        if NO_LAW in self.laws and not self._varying[NO_LAW]:
            # Nobody writes means only of constants.
            self._let_vary([x for mean in self.means for x in mean.args[1:]], NO_LAW)
        for mean in _centring(sides):
            if not any(self.varies(x, mean.args[0]) for x in outside_means(mean.args[1])):
                self._let_vary(mean.args[1:2], mean.args[0])

    def _let_vary(self, trees: Sequence[Node], law: Node) -> None:
        """Some symbol of these varies, and it is not known which."""
        free = [x for x in symbols(*trees) if x not in self.bound and not self.declared.says(x)]
        free = free or [x for x in walk(*trees) if x.op == "call" and not self.declared.says(x.args[0])]
        for x in [] if self.declared.is_strict else [x for x in free if is_capital(x)] or free:
            self._varying[law].add(_key(x))
            self.inferred[x] = None

    def heed(self, equations: Sequence[tuple[Node, Node]]) -> None:
        """A name and its value vary together, or their equation would make one of them constant."""
        for name, value in [*equations] * len(equations):
            is_conditional = any(_is_conditional(mean) for mean in walk(value) if mean.op in AVERAGES)
            for law in self.laws if name.op in ("sym", "call") else ():
                if is_conditional or any(self.varies(x, law) for x in outside_means(value)):
                    self._varying[law].add(_key(name))
                elif name.op == "sym" and self.varies(name, law):
                    self._let_vary([without_means(value)], law)

    def _varying_in(self, mean: Node) -> list[Node]:
        law = mean.args[0]
        drawn = law.args[0].args if law != NO_LAW else ()
        inside = [x for x in symbols(*mean.args[1:]) if x not in self.bound]
        events = [p.args[0] for p in walk(mean) if p.op == "event" and p.args[0].op == "sym"]
        given = [x.args[0] if x.op == "rel" else x for x in mean.args[3 if mean.op == "covariance" else 2 :]]
        conditions = [x for x in given if x.op == "sym" and (x in mean.args or is_capital(x))]
        said = [
            x
            for x in inside
            if self.is_declared(x) or any(letter(x) == letter(y) or self.depends(x, y) for y in drawn)
        ]
        is_unexplained = not self.declared.is_strict and any(
            is_capital(x) and not self.declared.says(x) for x in inside
        )
        if said or (self.sources and self.capitals and not is_unexplained):
            return [*said, *events, *conditions]
        free = [x for x in inside if not self.declared.says(x, "integer") and x.text not in ("I", "Ibm")]
        found = [x for x in free if _key(x) not in self.outside]
        if self.capitals:
            found = [x for x in found if is_capital(x)] or [x for x in free if is_capital(x)]
        # A process such as W(t) varies by itself if none of its arguments does.
        calls = [x for x in walk(*mean.args[1:]) if x.op == "call" and not set(symbols(x)) & set(found)]
        found += [x for x in calls if _key(x) not in self.outside and not (self.capitals and found)]
        named = [x for x in free if law != NO_LAW and x in law.args[1].args]
        found = [*(found or named or ([] if drawn else filter(is_capital, free))), *events, *conditions]
        self.inferred |= dict.fromkeys(found)
        return found

    def is_declared(self, tree: Node) -> bool:
        """Whether a symbol is said to be random, or is defined by one that is."""
        return self.declared.says(tree, *RANDOM_KINDS) or any(self.depends(tree, x) for x in self.sources)

    def is_drawn(self, x: Node, law: Node) -> bool:
        """Whether the text, or the subscript of a mean, says that a symbol is random."""
        return self.is_declared(x) or (law != NO_LAW and x in law.args[0].args)

    def varies(self, tree: Node, law: Node) -> bool:
        """Whether a symbol or an unknown function, apart from its arguments, depends on a mean's outcome."""
        return self.is_declared(tree) or _key(tree) in self._varying.get(law, ())

    @property
    def is_one_space(self) -> bool:
        """Whether all the means are under one law, which binds no symbol that also stands outside it."""
        drawn = [x for law in self.laws if law != NO_LAW for x in law.args[0].args]
        named = [x for law in self.laws if law != NO_LAW for x in law.args[1].args]
        drawn += [x for x in named if x in self.inferred]
        return (
            len(self.laws) < 2 and self.outside.isdisjoint(map(_key, drawn)) and self.bound.isdisjoint(named)
        )
