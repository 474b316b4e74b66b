"""Says for all values of which symbols a relation is meant, where the text leaves that to the reader."""

from __future__ import annotations

from collections.abc import Callable, Collection
from string import ascii_lowercase

from proofbook.documents.formulas.declarations import Declared, covers
from proofbook.documents.formulas.nodes import (
    Node,
    Relation,
    entries_of,
    head_of,
    indices,
    key_of,
    letter,
    mentions,
    symbols,
    walk,
)
from proofbook.documents.scopes import meanings
from proofbook.documents.scopes.ledger import Frame, Ledger, keys_of
from proofbook.documents.scopes.links import defined_name
from proofbook.documents.scopes.remarks import Remarks
from proofbook.documents.scopes.steps import (
    DEFINITION,
    LINE,
    Stated,
)

# p(x) and p(y) are two densities, so what is said of one is not said of the other.
_OVERLOADED = ("p", "q", "P", "p@", "pi", "pi@")


_COUNTING = "ijklmnrst"


def _subscripts(*trees: Node) -> list[Node]:
    heads = [head_of(x) for x in walk(*trees) if x.op in ("sym", "call")]
    return [i for head in heads for i in symbols(*indices(head)) if not i.args and i.text in ascii_lowercase]


def _depends(tree: Node, x: Node) -> bool:
    return mentions(tree, x) or bool(entries_of(x, tree))


class Generality:
    """`declared` gives the declarations that hold at the place in hand."""

    def __init__(self, ledger: Ledger, remarks: Remarks, declared: Callable[[], Declared]) -> None:
        self.ledger, self.remarks, self.declared = ledger, remarks, declared
        self.counters = frozenset(_COUNTING)  # any other subscript is a label, as the f of L_f is

    def points(self, relation: Relation) -> tuple[Node, ...]:
        """The symbols for all values of which a relation of our own making holds."""
        own = [x for x in meanings.POINTS if any(mentions(side, x) for side in relation.sides)]
        return (*own, *self.running(*relation.sides))

    def is_defined(self, name: Node) -> bool:
        """Whether a definition or a declaration of this name is in scope."""
        return bool(self.definition(name)) or (self.declared().mentions(name) and name.op == "sym")

    def definition(self, name: Node) -> Stated | None:
        """The latest of this name that is in scope."""
        for premise in self.ledger.premises([key_of(head_of(name))], (), (), depth=1):
            old = premise.fact.relation.left
            is_same = old == name or (
                old.op == name.op == "call"
                and old.args[0] == name.args[0]
                and old.text == name.text
                and bool(premise.fact.every)
            )
            if premise.fact.origin == DEFINITION and (
                is_same
                or (old.op == name.op == "sym" and old.args and premise.fact.every and covers(old, name))
            ):
                return premise.fact
        return None

    def parameters(self, call: Node) -> set[Node]:
        """The variables in which the text has defined a function."""
        facts = [p.fact for p in self.ledger.premises([key_of(head_of(call))], (), (), depth=1)]
        own = [f for f in facts if f.origin == DEFINITION and head_of(f.relation.left) == head_of(call)]
        return {x for fact in own for x in fact.every}

    def running(self, *trees: Node) -> tuple[Node, ...]:
        """The letters in subscripts that the text has not fixed."""
        letters = [i for i in _subscripts(*trees) if i.text in self.counters]
        return tuple(
            dict.fromkeys(
                i
                for i in letters
                if any(mentions(tree, i) for tree in trees) and not self.remarks.is_fixed(i)
            )
        )

    def labels(self, relation: Relation) -> list[Node]:
        """The letters in subscripts that nothing runs over."""
        return [i for i in _subscripts(*relation.sides) if i.text not in self.counters]

    def implied(self, relation: Relation, every: tuple[Node, ...]) -> tuple[Node, ...]:
        """The running indices that no "for all" covers. A formula for the t-th term needs none."""
        said = {*every, *[i for x in every for i in indices(x)]}
        name = defined_name(relation)
        own = {i for i in symbols(*indices(head_of(name))) if mentions(relation.right, i)} if name else set()
        return tuple(i for i in self.running(*relation.sides) if i not in said | own)

    def general(
        self, relation: Relation, every: tuple[Node, ...], fixed: Collection[Node] = ()
    ) -> tuple[Node, ...]:
        """The symbols for all values of which a relation is meant."""
        # "Each x_i" is said of every i, and not of every x. An index such as i_k is a particular one.
        found = [x for x in every if not symbols(*indices(x))]
        # To say x = c or x < c of every x would say it of every term.
        found = [x for x in found if x not in relation.sides or all(mentions(s, x) for s in relation.sides)]
        found += [i for x in every for i in indices(x) if i.op == "sym" and not i.args]
        name, found = relation.left, [*found, *self.points(relation)]
        name = name.args[0] if name.op == "gradient" else name
        if relation.op == "eq" and name.op == "call" and name.args[0].text not in _OVERLOADED:
            # The other arguments stay as they are, as the mean does in N(y; Xb, V).
            others = [x for x in name.args[1:] if x.op not in ("sym", "pow", "opaque")]
            plain = name._replace(args=tuple(x for x in name.args if x not in others))
            # The gradient of a line is the same everywhere.
            own = self.parameters(plain) if relation.left.op == "gradient" else set()
            arguments = [
                x for x in plain.args[1:] if x.op == "sym" and (x in own or _depends(relation.right, x))
            ]
            if defined_name(relation._replace(left=plain)) and name not in walk(relation.right):
                arguments = [
                    x for x in arguments if not x.text.endswith("star") and x not in symbols(*others)
                ]
                found += [x for x in arguments if not self.is_defined(x)]
        if defined_name(relation):
            found += [i for i in indices(head_of(name)) if i.op == "sym" and mentions(relation.right, i)]
        found = [x for x in dict.fromkeys(found) if x not in fixed]
        return tuple(x for x in found if any(_depends(side, x) for side in relation.sides))

    def arbitrary_points(self, line: Stated) -> tuple[Node, ...]:
        """Two arguments of a function, in a proof that says nothing else of them, stand for any two."""
        calls = [part for part in walk(*line.relation.sides) if part.op == "call" and len(part.args) == 2]
        points = tuple(dict.fromkeys(x for call in calls if (x := call.args[1]).op == "sym"))
        if len(points) != 2 or line.every or line.relation.op == "eq":
            return ()
        facts = [p.fact for x in points for p in self.ledger.premises([key_of(x)], (), (), depth=1)]
        near = [fact for fact in facts if not fact.is_far and fact.origin != LINE]
        is_bound = any(key_of(x) in keys_of(f.relation) and x not in f.every for f in near for x in points)
        is_named = any(x.args or letter(x) not in tuple("xyzuvw") or self.remarks.is_fixed(x) for x in points)
        return () if is_bound or is_named else points

    def is_general(self, x: Node, theorem: Frame) -> bool:
        """Whether a symbol belongs to a statement, and not to the text round it."""
        outside = [
            note
            for note in self.ledger.facts.about(key_of(x))
            if note.frame is not theorem and note.frame.is_open
        ]
        return not any(note.content.fact.is_firm and x not in note.content.fact.every for note in outside)
