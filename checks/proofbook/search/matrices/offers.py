"""True statements that may help. Each has its own proof, which is used only if the statement is."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Operand, Term, make, replace
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import atoms_of, is_known, is_plain, surface
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, detach, kept, need, outcome
from proofbook.search.core.tactics import Search
from proofbook.search.inequalities.relevance import rings

ARRAY_ATOMS = ("dot", "trace", "det")


def atoms_in(*statements: Term) -> list[Term]:
    """The inner products, traces and determinants of the normal forms, outside every binder."""
    return [term for term in surface(*map(normal, statements)) if term.op in ARRAY_ATOMS]


def _equates_arrays(term: Term) -> bool:
    return term.op in ("eq", "ne") and s.is_array(term.args[0].sort)


def _is_the_sign_of_a_square(statement: Term) -> bool:
    """As the fact `norm_nonnegative` says it."""
    if statement.op == "iff" and _equates_arrays(statement.args[1]) and statement.args[0].op == "eq":
        statement = make("ge", *statement.args[0].args)
    if statement.op != "ge" or statement.args[1] != b.ZERO:
        return False
    return statement.args[0].op == "dot" and statement.args[0].args[0] == statement.args[0].args[1]


def _means(statement: Term) -> set[Term]:
    return {term for term in atoms_of(statement) if term.op == "expect"}


def _is_a_rewriting(statement: Term, equations: list[Term]) -> bool:
    if statement.op != "eq" or statement.args[0].op != "dot":
        return False
    return any(replace(statement.args[0], {x.args[0]: x.args[1]}) == statement.args[1] for x in equations)


class Offers:
    """`written` has the conclusion of a goal, and the plain hypotheses that are linked to it."""

    def __init__(self, prover: Search, goal: Goal) -> None:
        self.prover, self.goal = prover, goal
        # The signs of squares, and what equations say of atoms, are offered anew where they are of use.
        equations = [h for h in goal.hypotheses if h.op == "eq" and _equates_arrays(h)]
        self.plain = tuple(
            h
            for h in goal.hypotheses
            if is_plain(h) and not _is_the_sign_of_a_square(h) and not _is_a_rewriting(h, equations)
        )
        self.written = (goal.conclusion, *self._linked())
        self._compares_arrays = any(x.op == "ne" and _equates_arrays(x) for x in surface(*self.written))
        self._offered: dict[Term, tuple[Term, Proof]] = {}
        self._seen = {b.TRUE, *map(normal, self.plain)}
        self._conditions: dict[Term, Proof | None] = {}
        self._tried: set[object] = set()

    def _linked(self) -> list[Term]:
        """Arrays link the atoms that they occur in, so this goes by variables. A guess skips other means."""
        reached, linked = set(self.goal.conclusion.free), []
        means = _means(self.goal.conclusion)
        usable = [h for h in self.plain if self.prover.is_required or not _means(h) or means & _means(h)]
        if not reached:
            return list(rings(Goal(self.plain, self.goal.conclusion))[-1])
        while found := [h for h in usable if h not in linked and not reached.isdisjoint(h.free)]:
            linked += found
            reached.update(*[h.free for h in found])
        return linked

    @property
    def statements(self) -> tuple[Term, ...]:
        """What has been offered so far."""
        return tuple(self._offered)

    def atoms(self) -> list[Term]:
        """The atoms of the goal and of what has been offered."""
        return atoms_in(*self.written, *self._offered)

    def is_new(self, key: object) -> bool:
        """True only the first time, so that a later stage repeats no work."""
        is_new = key not in self._tried
        self._tried.add(key)
        return is_new

    def derive(self, method: Callable[[Forward], Term | None]) -> bool:
        """Offer what a method returns, which must be a hypothesis once it has made its steps."""
        self.prover.budget.spend()
        forward = Forward(self.goal)
        statement = outcome(lambda: method(forward))
        if statement is not None:
            self.add(statement, need(forward.finish(Proof("assumption"))))
        return statement is not None

    def add(self, statement: Term, proof: Proof) -> None:
        """Offer a statement, with a proof from the goal's hypotheses."""
        self.prover.budget.spend(normal(statement).size // 100)
        for part in b.conjuncts(statement):
            is_idle = part.op == "iff" and _equates_arrays(part.args[1]) and not self._compares_arrays
            if normal(part) not in self._seen and is_plain(part) and not is_idle:
                self._seen.add(normal(part))
                self._offered[part] = statement, proof

    def lemma(self, name: str, /, **values: Operand) -> bool:
        """Offer an instance of a fact or a toolbox lemma, if its hypotheses can be proved."""
        if not self.is_new((name, *values.values())):
            return False
        return self.derive(lambda forward: self.apply(forward, name, **values))

    def apply(self, forward: Forward, name: str, /, **values: Operand) -> Term:
        """Add the conclusion of a fact or a lemma, and return it. Raises `Stuck` if it does not apply."""
        statement = add_fact(forward, name, **values)
        if statement.op != "implies":
            return statement
        self.require(forward, statement.args[0])
        detach(forward, statement)
        return statement.args[1]

    def require(self, forward: Forward, statement: Term) -> None:
        """Add a condition. Raises `Stuck` unless it is known, or follows from the goal's hypotheses."""
        for part in b.conjuncts(statement):
            if not is_known(forward.goal, part):
                forward.step("cut", (part,), kept(self.goal.hypotheses, need(self.proof_of(part))))

    def proof_of(self, condition: Term) -> Proof | None:
        """A side condition is tried once."""
        if condition not in self._conditions:
            self._conditions[condition] = self.prover.guess(self.goal.show(condition), Allowance.TERMWISE)
        return self._conditions[condition]

    def justified(self, used: Iterable[Term], closing: Proof) -> Proof | None:
        """The proof of the goal, from one that uses some of the offers too."""
        forward = Forward(self.goal)
        for statement, proof in dict.fromkeys(self._offered[part] for part in used if part in self._offered):
            forward.step("cut", (statement,), kept(self.goal.hypotheses, proof))
        return forward.finish(closing)
