"""Turns the lines of a script into a kernel proof. A line that fails is reported, and never assumed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from proofbook.kernel import Goal, Proof, Refusal, reduce
from proofbook.kernel.logic.instances import instance
from proofbook.language import build as b
from proofbook.language.meaning import Claim, defined, holds, unfold
from proofbook.language.sorts import REAL, SortError
from proofbook.language.terms import Term, call, fresh, lam, make, variables
from proofbook.search import by_linear, new_prover
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.core.steps import Forward, Tactic, by, detach
from proofbook.search.core.tactics import Search
from proofbook.search.probability import integrability
from proofbook.search.probability.support import learn_supports
from proofbook.workbook.authoring.hints import Application, Hint, Move
from proofbook.workbook.authoring.script import Block, Line, Script
from proofbook.workbook.checking import failure_messages as objections


class Objection(Exception):
    """A line cannot be proved. The message names what is missing."""


@dataclass
class Outcome:
    """`claim` is the line as a claim of its own, under the givens and the blocks around it."""

    line: Line
    claim: Claim
    local_givens: tuple[Term, ...]
    depth: int
    # The blocks around it that are about a typical point of a law.
    draws: tuple[Block, ...] = ()
    proof: Proof | None = None
    reason: str = ""
    work: int = 0
    # Its variables do not mean what the author meant by them, so `claim` must not be judged.
    is_void: bool = False


@dataclass
class Reading:
    """`proof` proves the goal, if the script does. `lines_proof` proves `true` by way of each proved line."""

    outcomes: list[Outcome] = field(default_factory=list)
    proof: Proof | None = None
    lines_proof: Proof | None = None
    reason: str = ""
    cut_by_clock: bool = False


class Interpreter:
    """`valued` are the variables that an example has replaced in the goal."""

    def __init__(
        self, new_budget: Callable[[], Budget], givens: tuple[Term, ...] = (), valued: Sequence[Term] = ()
    ) -> None:
        self.new_budget, self.givens, self.valued = new_budget, givens, valued
        self.reading = Reading()
        self.expired: list[Term] = []  # the names that were obtained in a block that has ended

    def read(
        self,
        script: Script,
        goal: Goal,
        hints: Sequence[Hint] = (),
        target: Term | None = None,
        is_false: bool = False,
    ) -> Reading:
        forward = Forward(goal)
        self._lines(script.body, forward, [])
        self.reading.lines_proof = forward.finish(Proof("assumption"))
        if is_false:
            self.reading.reason = "the statement is refuted"
        elif all(outcome.proof or outcome.line.counterexample for outcome in self.reading.outcomes):
            closing, self.reading.reason, _ = self._prove(
                forward.goal, (*script.closing_hints, *hints), target
            )
            self.reading.proof = forward.finish(closing)
        else:
            self.reading.reason = "one of its lines is open"
        return self.reading

    def _prove(self, goal: Goal, hints: Sequence[Hint], target: Term | None) -> tuple[Proof | None, str, int]:
        prover = new_prover(self.new_budget())
        prover.topics = [x for x in variables(goal.conclusion) if x.sort != REAL]
        allowed, proof, reason = prover.budget.left, None, ""
        applied = [hint for hint in hints if isinstance(hint, Application)]
        try:
            proof = _with_hints(prover, target, hints, goal)
            if proof is None:
                reason = _stuck_at(prover, goal)
                reason += "".join(f"; {objections.gives(hint, target)}" for hint in applied)
        except Exhausted:
            self.reading.cut_by_clock |= prover.budget.cut_by_clock
            reason = f"the search ran out of {'time' if prover.budget.cut_by_clock else 'work'}"
            reason += f"; {_stuck_at(prover, goal)}" if prover.trace.stuck else ""
        except (Objection, Refusal, SortError) as error:
            reason = str(error)
        if proof is None:
            reason = "".join(objections.dependence(hint, target, goal) for hint in applied) + reason
            moves = [term for hint in hints if isinstance(hint, Move) for term in hint.terms]
            for x in dict.fromkeys(self.expired):
                is_unknown = not any(x in hypothesis.free for hypothesis in goal.hypotheses)
                if is_unknown and any(x in term.free for term in (goal.conclusion, *moves)):
                    reason += f"; {x} was obtained in a block, and is not known outside it"
        return proof, reason, allowed - prover.budget.left

    def _lines(self, block: Block, forward: Forward, around: list[Block]) -> list[Term]:
        """Add each line that can be proved to `forward`, and give what the block passes on."""
        known: dict[Line | Block, Term] = {}
        around, depth = list(around), len([b for b in around if b.lines])
        for place, line in enumerate(block.lines):
            if isinstance(line, Block):
                known[line] = self._block(line, forward, around)
                continue
            if line.obtains and (clash := self._clash("obtain", line.obtains, forward, around)):
                self._refuse(block.lines[place:], around, clash)
                break
            outcome = self._outcome(line, around, depth)
            if line.counterexample is None:
                known[line] = self._line(outcome, forward)
            if not outcome.proof:
                self._void_if_unreplaced(outcome, around)
            # Later lines are about such a value, whether or not one is shown to exist.
            if line.obtains:
                body = line.statement
                for variable in line.obtains:
                    body = call(body.args[0], variable)
                around.append(Block(line.obtains, (body,)))
        return [known.get(line, b.TRUE) for line in block.results]

    def _void_if_unreplaced(self, outcome: Outcome, around: list[Block]) -> None:
        named = {x for block in around for x in block.variables}
        if unreplaced := [x for x in self.valued if x in outcome.claim.variables and x not in named]:
            outcome.reason = f"{unreplaced[0]} is any value in this line; write the example's in its place"
            outcome.is_void = True

    def _clash(self, word: str, names: Sequence[Term], forward: Forward, around: list[Block]) -> str:
        said = (*forward.goal.terms, *self.givens, *[given for block in around for given in block.givens])
        used = [x for x in names if any(x in term.free for term in said)]
        return f"{word}() needs a new variable: something already depends on {used[0]}" if used else ""

    def _outcome(self, line: Line, around: list[Block], depth: int) -> Outcome:
        outer = next((index for index, block in enumerate(around) if block.law is not None), len(around))
        statement = line.statement
        for block in reversed(around[outer:]):
            statement = block.around(statement)
        givens = (*self.givens, *[given for block in around[:outer] for given in block.givens])
        local = tuple(given for block in around for given in block.givens)
        draws = tuple(block for block in around if block.law is not None)
        self.reading.outcomes.append(Outcome(line, Claim(statement, givens), local, depth, draws))
        return self.reading.outcomes[-1]

    def _line(self, outcome: Outcome, forward: Forward) -> Term:
        line = outcome.line
        wanted = holds(line.statement)
        proof, outcome.reason, outcome.work = self._prove(
            forward.goal.show(wanted), line.hints, line.statement
        )
        if proof is None:
            return b.TRUE
        outcome.proof = proof
        forward.step("cut", (wanted,), proof)
        for variable in line.obtains:
            forward.step("obtain", (wanted, variable))
            wanted = call(wanted.args[0], variable)
        if line.so_far is None:
            return wanted
        wanted = holds(line.so_far)
        relations = tuple(h for h in forward.goal.hypotheses if h.op in ("eq", "le", "lt", "ge", "gt"))

        def by_transitivity(goal: Goal) -> Proof | None:
            return by(goal, "assumption") or by_linear(goal, relations) or self._prove(goal, (), None)[0]

        return wanted if forward.have(wanted, lambda goal: by(goal, "split", (), by_transitivity)) else b.TRUE

    def _block(self, block: Block, forward: Forward, around: list[Block]) -> Term:
        premise = b.And(*map(holds, block.givens))
        law = None if block.law is None else unfold(block.law)
        if law is not None:
            learn_supports(new_prover(self.new_budget()), forward, law)

        def closed(result: Term) -> Term:
            # Built without simplifying, so that the lines are checked even if they pass nothing on.
            if law is not None:
                return b.Almost(result, block.variables[0], law)
            result = make("implies", premise, result) if premise != b.TRUE else result
            for variable in reversed(block.variables):
                result = make("forall", lam(variable, result))
            return result

        def entered(result: Term) -> Forward:
            inner = Forward(forward.goal.show(closed(result)))
            for variable in block.variables:
                inner.step("fix" if law is None else "almost_surely", (variable,))
            if premise != b.TRUE:
                inner.step("suppose")
            return inner

        try:
            inside = Forward(entered(b.TRUE).goal)
        except Refusal as error:
            self._refuse([block], around, str(error))
            return b.TRUE
        if trouble := self._undefined(block, forward) or self._clash("fix", block.variables, forward, around):
            self._refuse([block], around, trouble)
            return b.TRUE
        result = b.And(*self._lines(block, inside, [*around, block]))
        # Outside the block, all that is known of an obtained value is that there is one.
        for x in reversed([x for line in block.lines if isinstance(line, Line) for x in line.obtains]):
            self.expired.append(x)
            if x in result.free:
                result = make("exists", lam(x, result))
                inside.step("cut", (result,), Proof("exhibit", (x,), (Proof("assumption"),)))
        forward.step(
            "cut", (closed(result),), entered(result).finish(inside.finish(Proof("assumption"))) or Proof("")
        )
        return closed(result)

    def _undefined(self, block: Block, forward: Forward) -> str:
        wanted = b.TRUE if block.law is None else defined(block.law)
        if wanted == b.TRUE:
            return ""
        proof, reason, _ = self._prove(forward.goal.show(wanted), (), None)
        return "" if proof else f"its law is not shown to be defined: {reason}"

    def _refuse(self, lines: Sequence[Line | Block], around: list[Block], reason: str) -> None:
        for line in lines:
            if isinstance(line, Block):
                self._refuse(line.lines, [*around, line], reason)
            else:
                outcome = self._outcome(line, around, len([block for block in around if block.lines]))
                outcome.reason, outcome.is_void = reason, True


def _stuck_at(prover: Search, goal: Goal) -> str:
    return objections.open_subgoal((prover.trace.stuck.goal if prover.trace.stuck else goal).conclusion)


def _with_hints(prover: Search, target: Term | None, hints: Sequence[Hint], goal: Goal) -> Proof | None:
    if not hints:
        return prover.prove(goal)
    hint, rest = hints[0], partial(_with_hints, prover, target, hints[1:])
    if isinstance(hint, Application):
        forward = Forward(goal)
        _apply(prover, forward, hint, target)
        return forward.finish(rest(forward.goal))
    return _MOVES[hint.kind](prover, goal, rest, *map(_plain(hint), hint.terms))


def _plain(move: Move) -> Callable[[Term], Term]:
    return (lambda term: term) if move.kind == "specialise" else unfold


def _detach(
    prover: Search, forward: Forward, implication: Term, name: str, say: Callable[[Term], Term] = lambda x: x
) -> Term:
    for condition in b.conjuncts(implication.args[0]):
        if not forward.have(condition, prover.prove):
            failed = prover.trace.first_failed
            deeper = failed is not None and failed.goal.conclusion != say(condition)
            detail = f" ({_stuck_at(prover, forward.goal)})" if deeper else ""
            raise Objection(f"{name} needs {say(condition)}, which is not shown{detail}")
    detach(forward, implication)
    return implication.args[1]


def _apply(prover: Search, forward: Forward, application: Application, target: Term | None) -> None:
    values, sorts = application.assignment(target).parameters
    values = tuple((variable, unfold(value)) for variable, value in values)
    formula = application.formula
    head = ("fact", application.key) if application.is_fact else ("lemma", application.key, formula)
    try:
        forward.step(head[0], (*head[1:], values, sorts))
    except Refusal as error:
        raise Objection(f"{application.key} does not apply: {error}") from error
    if application.shown.givens and formula.op == "implies":
        say = partial(objections.as_written, application.shown, values, sorts)
        _detach(prover, forward, instance(formula, values, sorts), application.key, say)


def _specialise(prover: Search, goal: Goal, rest: Tactic, written: Term, *values: Term) -> Proof | None:
    forward, statement = Forward(goal), holds(written)
    if not forward.have(statement, prover.prove):
        raise Objection(f"{written} is not known")
    for value in values:
        if statement.op == "implies":
            statement = _detach(prover, forward, statement, "the universal statement")
        statement = next((part for part in b.conjuncts(statement) if part.op == "forall"), statement)
        forward.step("specialise", (statement, unfold(value)))
        statement = call(statement.args[0], unfold(value))
    if statement.op == "implies":
        _detach(prover, forward, statement, "the universal statement")
    return forward.finish(rest(forward.goal))


def _required(goal: Goal, rule: str, parameters: tuple[Term, ...], *tactics: Tactic) -> Proof | None:
    """As `by`, but the author is told if the rule itself refuses."""
    reduce(goal, rule, *parameters)
    return by(goal, rule, parameters, *tactics)


def _in_turn(rule: str) -> Callable[..., Proof | None]:
    def move(prover: Search, goal: Goal, rest: Tactic, *terms: Term) -> Proof | None:
        if not terms:
            return rest(goal)
        name = [fresh("a", terms[0].sort, terms[0], *goal.terms)] if rule == "abbreviate" else []
        return _required(goal, rule, (*name, terms[0]), lambda inner: move(prover, inner, rest, *terms[1:]))

    return move


def _induction(prover: Search, goal: Goal, rest: Tactic, n: Term, start: Term) -> Proof | None:
    general = Forward(goal.show(make("implies", n >= start, goal.conclusion)))
    statement = general.goal.conclusion
    general.step("keep", (tuple(h for h in goal.hypotheses if n not in h.free),))
    general.step("suppose")

    def base(first: Goal) -> Proof | None:
        return by(first, "assumption") or rest(first)

    proof = general.finish(_required(general.goal, "induction", (n, start), prover.prove, base, rest))
    if proof is None:
        return None
    forward = Forward(goal)
    forward.step("cut", (statement,), proof)
    _detach(prover, forward, statement, "the induction")
    return forward.finish(by(forward.goal, "assumption"))


def _dominated_by(prover: Search, goal: Goal, rest: Tactic, larger: Term) -> Proof | None:
    means = [part for part in b.conjuncts(goal.conclusion) if part.op == "integrable"]
    means = [
        mean for mean in means if mean.args[1].data == larger.data and not by(goal.show(mean), "assumption")
    ]
    if not means:
        return rest(goal)
    forward = Forward(goal)
    for earlier in b.conjuncts(goal.conclusion):
        tactic = (
            partial(integrability.dominate, prover, larger=larger) if earlier == means[0] else prover.prove
        )
        if not forward.have(earlier, tactic):
            return None
        if earlier == means[0]:
            break
    return forward.finish(rest(forward.goal))


_MOVES: dict[str, Callable[..., Proof | None]] = {
    "specialise": _specialise,
    "rewrite": lambda prover, goal, rest, old, new: _required(
        goal, "rewrite", (old, new), prover.prove, rest
    ),
    "abbreviate": _in_turn("abbreviate"),
    "cases": _in_turn("cases"),
    "exhibit": _in_turn("exhibit"),
    "induction": _induction,
    "dominated_by": _dominated_by,
}
