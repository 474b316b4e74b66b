"""Turns the lines of a script into a kernel proof. A line that fails is reported, and never assumed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from proofbook.kernel import Goal, Proof, Refusal
from proofbook.language import build as b
from proofbook.language.meaning import Claim, defined, holds, unfold
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, call, lam, make
from proofbook.search import Budget, Forward, Move, Proved, by, by_linear, prove_line, with_supports
from proofbook.workbook.authoring.hints import Application, Hint
from proofbook.workbook.authoring.script import Block, Line, Script
from proofbook.workbook.checking import failure_messages as objections


@dataclass
class LineOutcome:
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

    outcomes: list[LineOutcome] = field(default_factory=list)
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
        self.reading, self.proved = Reading(), Proved()
        self.open: list[Term] = []  # what the open lines in scope say
        self.expired: list[Term] = []  # the names that were obtained in a block that has ended

    def read(
        self,
        script: Script,
        goal: Goal,
        hints: Sequence[Hint] = (),
        target: Term | None = None,
        is_false: bool = False,
        routine: bool = False,
    ) -> Reading:
        """With `routine`, the last step from the lines to the goal may need no idea of its own."""
        forward = Forward(goal)
        self._lines(script.body, forward, [])
        self.reading.lines_proof = forward.finish(Proof("assumption"))
        if is_false:
            self.reading.reason = "the statement is refuted"
        elif all(outcome.proof or outcome.line.counterexample for outcome in self.reading.outcomes):
            closing, self.reading.reason, _ = self._prove(
                forward.goal, (*script.closing_hints, *hints), target, routine
            )
            self.reading.proof = forward.finish(closing)
        else:
            self.reading.reason = "one of its lines is open"
        return self.reading

    def _prove(
        self, goal: Goal, hints: Sequence[Hint], target: Term | None, routine: bool = False
    ) -> tuple[Proof | None, str, int]:
        budget = self.new_budget()
        allowed = budget.left
        applied = [hint for hint in hints if isinstance(hint, Application)]
        try:
            uses = [hint.use() if isinstance(hint, Application) else hint for hint in hints]
            proof, reason = prove_line(goal, budget, uses, target, self.givens, routine, self.proved)
        except SortError as error:
            proof, reason = None, str(error)
        self.reading.cut_by_clock |= budget.cut_by_clock
        if proof is None:
            reason = "".join(objections.dependence(hint, target, goal) for hint in applied) + reason
            moves = [term for hint in hints if isinstance(hint, Move) for term in hint.terms]
            for x in dict.fromkeys(self.expired):
                is_unknown = not any(x in hypothesis.free for hypothesis in goal.hypotheses)
                if is_unknown and any(x in term.free for term in (goal.conclusion, *moves)):
                    reason += f"; {x} was obtained in a block, and is not known outside it"
        return proof, reason, allowed - budget.left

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

    def _void_if_unreplaced(self, outcome: LineOutcome, around: list[Block]) -> None:
        named = {x for block in around for x in block.variables}
        if unreplaced := [x for x in self.valued if x in outcome.claim.variables and x not in named]:
            outcome.reason = f"{unreplaced[0]} is any value in this line; write the example's in its place"
            outcome.is_void = True

    def _clash(self, word: str, names: Sequence[Term], forward: Forward, around: list[Block]) -> str:
        said = (*forward.goal.terms, *self.givens, *[given for block in around for given in block.givens])
        used = [x for x in names if any(x in term.free for term in said)]
        return f"{word}() needs a new variable: something already depends on {used[0]}" if used else ""

    def _outcome(self, line: Line, around: list[Block], depth: int) -> LineOutcome:
        outer = next((index for index, block in enumerate(around) if block.law is not None), len(around))
        statement = line.statement
        for block in reversed(around[outer:]):
            statement = block.around(statement)
        givens = (*self.givens, *[given for block in around[:outer] for given in block.givens])
        local = tuple(given for block in around for given in block.givens)
        draws = tuple(block for block in around if block.law is not None)
        self.reading.outcomes.append(LineOutcome(line, Claim(statement, givens), local, depth, draws))
        return self.reading.outcomes[-1]

    def _line(self, outcome: LineOutcome, forward: Forward) -> Term:
        line = outcome.line
        wanted = holds(line.statement)
        proof, outcome.reason, outcome.work = self._prove(
            forward.goal.show(wanted), line.hints, line.statement
        )
        if proof is None:
            if self.open and self._prove(forward.goal.assume(*self.open).show(wanted), line.hints, None)[0]:
                outcome.reason = "it follows from an earlier line, which is open"
            self.open += [] if line.obtains else [wanted]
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
            with_supports(forward, law, self.new_budget())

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
        before = len(self.open)
        result = b.And(*self._lines(block, inside, [*around, block]))
        if self.open[before:]:
            self.open[before:] = [closed(b.And(*self.open[before:]))]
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
