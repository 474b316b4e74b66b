"""Decides which symbols vary under an expectation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofbook.documents.names import Draw, Names, Scope, letter, plain_name
from proofbook.documents.nodes import AVERAGES, Node, is_capital, mentions, parts, symbols, walk


def _outside(tree: Node, law: Node) -> Iterator[Node]:
    """The symbols and unknown functions that stand outside every mean under this law."""
    if tree.op in ("sym", "call"):
        yield tree
    # P(X > 0) and E(X | Y) do not say that X is a constant.
    is_of_events = tree.op == "opaque" or (tree.op == "call" and tree.args[0].text[0] in "EVCP")
    if not (is_of_events or tree.op in ("sym", "law") or (tree.op in AVERAGES and tree.args[0] == law)):
        for part in parts(tree):
            yield from _outside(part, law)


def _drawn(law: Node) -> set[str]:
    """The letters that a subscript such as q(z | x) says are drawn."""
    indices = [index for script in law.args for index in script.args]
    found: set[str] = set()
    for index in indices:
        if index.op == "call":
            joints = index.text.split()
            count = next((n for n, joint in enumerate(joints) if joint != ","), len(joints)) + 1
            found |= {letter(x) for x in walk(*index.args[1 : count + 1]) if x.op == "sym"}
        elif index.op == "label":
            found |= {letter(x) for x in index.args[:1]}
    return found


class Randomness:
    """A symbol that also stands outside the mean is taken as a constant, and any other as random."""

    def __init__(self, sides: Sequence[Node], names: Names) -> None:
        self.sides, self.names = sides, names
        self.found: dict[Node, None] = {}
        self._answers: dict[tuple[Node, Node], bool] = {}
        self.alone = {part.args[1] for part in walk(*sides) if part.op in AVERAGES}
        self.laws = {part.args[0] for part in walk(*sides) if part.op in AVERAGES}
        self.any_declared = any(names.declared.says("random", part) for part in walk(*sides))

    def draws(self, tree: Node, scope: Scope) -> list[Draw]:
        """The enclosing outcomes on which a symbol or an unknown function depends."""
        if tree.op == "call":
            if self.names.declared.says("random", tree.args[0]):
                return list(scope.draws)
            arguments = [x for x in symbols(tree) if x not in scope.bound]
            if any(self._is_random(x, draw.law) for x in arguments for draw in scope.draws):
                return []  # It is random through its arguments.
        draws = [draw for draw in scope.draws if self._is_random(tree, draw.law)]
        if draws:
            self.found[tree] = None
        elif scope.draws and not self.names.declared.mentions(tree):
            name = f"{plain_name(tree.args[0])}(...)" if tree.op == "call" else plain_name(tree)
            self.names.notes[f"{name} is constant under the expectation"] = None
        return draws

    def _is_random(self, tree: Node, law: Node) -> bool:
        if (tree, law) not in self._answers:
            self._answers[tree, law] = self._varies(tree, law)
        return self._answers[tree, law]

    def _varies(self, tree: Node, law: Node) -> bool:
        declared = self.names.declared
        if declared.says("random", tree) or letter(tree) in _drawn(law):
            return True
        drawn = [x for x in symbols(*self.sides) if letter(x) in _drawn(law)]
        declared_random = [subject for kind, subject in sorted(declared.kinds) if kind == "random"]
        if any(self.names.depends(tree, x) for x in drawn + declared_random):
            return True
        if drawn or self.any_declared or declared.says("integer", tree):
            return False
        if tree in self.alone and (
            letter(tree) in ("X", "Y", "Z") or any(mentions(x, tree) for x in self.laws)
        ):
            return True
        if self.names.style.only_capitals_vary and tree.op == "sym" and not is_capital(tree):
            return False
        return not any(tree in _outside(side, law) for side in self.sides)
