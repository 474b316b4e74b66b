"""How long a definition holds: until the text introduces its name again."""

from __future__ import annotations

from proofbook.documents.nodes import Node, replaced, walk
from proofbook.documents.relations import Relation

# p(x) and p(y) are commonly two densities, so what is said of one is not said of the other.
OVERLOADED = ("p", "q", "P", "Pbb", "P@", "Pr@")


def _name(side: Node) -> Node | None:
    """A function is the same whatever its arguments are called. f(0) is only one of its values."""
    if side.op != "call":
        return side if side.op == "sym" else None
    if any(arg.op != "sym" for arg in side.args[1:]):
        return None
    return side if side.args[0].text in OVERLOADED else side.args[0]


def _value(relation: Relation) -> Node:
    parameters = relation.left.args[1:] if relation.left.op == "call" else ()
    return replaced(relation.right, {x: Node("label", (), str(i)) for i, x in enumerate(parameters)})


class Lifetimes:
    """`ended` are the numbers of the steps that speak of a name in a sense that it has lost."""

    def __init__(self) -> None:
        self.ended: frozenset[int] = frozenset()
        self._values: dict[Node, set[Node]] = {}
        self._users: dict[Node, set[int]] = {}

    def introduce(self, name: Node) -> None:
        self._values.pop(name, None)
        if users := self._users.pop(name, None):
            self.ended |= users

    def state(self, relation: Relation) -> None:
        """An equation that gives a defined name another value ends its definition."""
        name = _name(relation.left)
        if relation.op == "eq" and name in self._values and _value(relation) not in self._values[name]:
            self.introduce(name)

    def display(self, number: int, relation: Relation, defines: bool) -> None:
        name = _name(relation.left)
        if defines and name is not None:
            self.state(relation)
            self._users.setdefault(name, set())
            self._values.setdefault(name, set())
        if name in self._values and relation.op == "eq":
            self._values[name].add(_value(relation))
        for part in walk(relation.left, relation.right):
            for used in {part, *part.args[: part.op == "call"]} & self._users.keys():
                self._users[used].add(number)
