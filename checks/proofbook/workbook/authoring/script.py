"""The `proof` that a derivation writes its lines to. It only records them: nothing is checked here."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, Unpack

from proofbook.language import build as b
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.sympy_bridge import givens_of
from proofbook.language.terms import Term, make
from proofbook.workbook.authoring.events import LikelyEvent, common_draw, likely_event, union_bound
from proofbook.workbook.authoring.expressions import Expression, statement_of, term_of, variable_of
from proofbook.workbook.authoring.hints import (
    Application,
    Hint,
    Instance,
    WorkbookError,
    hints_of,
    instance_of,
)


class Place(NamedTuple):
    file: str
    line: int


@cache
def _is_ours(filename: str) -> bool:
    return Path(filename).is_relative_to(Path(__file__).parents[1])


def caller() -> Place:
    """Where the workbook called into this package."""
    frame = inspect.currentframe()
    while frame and frame.f_back and _is_ours(frame.f_code.co_filename):
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno) if frame else Place("", 0)


class Options(TypedDict, total=False):
    """`at` is the place in the source, and `label` the name by which a finding points to the line.
    `aside` marks a line of ours within a printed proof. A line with a `counterexample` is not used later."""

    by: Any
    at: str
    label: str
    aside: bool
    counterexample: Instance | Mapping[Any, Any]


@dataclass(eq=False)
class Line:
    statement: Term
    place: Place
    comment: str = ""
    hints: tuple[Hint, ...] = ()
    at: str = ""
    label: str = ""
    aside: bool = False
    counterexample: Instance | None = None
    # The relation and the right side, if it continues a chain; and what the chain has then shown.
    link: tuple[str, Term] | None = None
    so_far: Term | None = None
    shown: bool = False
    obtains: tuple[Term, ...] = ()

    @property
    def lhs(self) -> Expression:
        return Expression(self.statement).lhs

    @property
    def rhs(self) -> Expression:
        return Expression(self.statement).rhs


@dataclass(eq=False)
class Block:
    """Lines about arbitrary `variables` that meet the `givens`, or about a typical point of a `law`."""

    variables: tuple[Term, ...] = ()
    givens: tuple[Term, ...] = ()
    law: Term | None = None
    lines: list[Line | Block] = field(default_factory=list)

    def around(self, statement: Term) -> Term:
        if self.law is not None:
            return b.Almost(statement, self.variables[0], self.law)
        statement = b.Implies(b.And(*self.givens), statement)
        for variable in reversed(self.variables):
            statement = b.ForAll(variable, statement)
        return statement

    @property
    def results(self) -> list[Line | Block]:
        """What the block passes on: the lines that it shows, or else its last."""
        return [line for line in self.lines if isinstance(line, Line) and line.shown] or self.lines[-1:]

    @property
    def statement(self) -> Term:
        parts = [
            line.so_far if isinstance(line, Line) and line.so_far is not None else line.statement
            for line in self.results
        ]
        return self.around(b.And(*parts))


_CHAINED = {"eq": 0, "le": 1, "lt": 2, "ge": -1, "gt": -2}


def _assumed(symbols: Sequence[Any]) -> tuple[Term, ...]:
    return givens_of(*[symbol for symbol in symbols if not isinstance(symbol, Expression)])


class Script:
    """A line may use the givens and every earlier line of its block or of the blocks around it."""

    def __init__(self, variables: Sequence[Term] = ()) -> None:
        self._variables = tuple(variables)
        self.body = Block()
        self.closing_hints: tuple[Hint, ...] = ()
        self.invoked: list[str] = []
        self._open = [self.body]
        self._chains: list[tuple[Term, str | None, Term, int] | None] = [None]
        self._unentered: dict[Block, Place] = {}

    @classmethod
    def written_by(cls, function: Callable[[Script], None] | None, variables: Sequence[Term] = ()) -> Script:
        script = cls(variables)
        if function is not None:
            function(script)
        for place in script._unentered.values():
            raise WorkbookError(f"the block at line {place.line} is never entered; open it by `with`")
        return script

    def _hints(self, by: Any) -> tuple[Hint, ...]:
        scope = (*self._variables, *[x for block in self._open for x in block.variables])
        return tuple(
            replace(hint, scope=scope) if isinstance(hint, Application) else hint for hint in hints_of(by)
        )

    def _keep_assumptions(self, value: Any, bound: Sequence[Term] = ()) -> None:
        """What a sympy symbol assumes is a given only where the symbol is introduced."""
        for given in _assumed([value]):
            lines = [line for block in self._open for line in block.lines if isinstance(line, Line)]
            named = [x for block in self._open for x in block.variables] + [
                x for y in lines for x in y.obtains
            ]
            if not given.free <= {*self._variables, *named, *bound}:
                raise WorkbookError(
                    f"the assumption {given} would be lost; introduce the symbol by proof.fix()"
                )

    def _statement(self, value: Any, bound: Sequence[Term] = ()) -> Term:
        self._keep_assumptions(value, bound)
        at_a_point = any(OUTCOME in block.variables for block in self._open)
        return term_of(value) if at_a_point else statement_of(value)

    def have(self, statement: Any, comment: str = "", **options: Unpack[Options]) -> Line:
        for key in options.keys() - Options.__annotations__.keys():
            raise WorkbookError(f"a line takes no {key}=; it takes {', '.join(Options.__annotations__)}")
        line = Line(self._statement(statement), caller(), comment, self._hints(options.get("by")))
        line.at, line.label, line.aside = (
            options.get("at", ""),
            options.get("label", ""),
            options.get("aside", False),
        )
        line.counterexample = instance_of(options.get("counterexample"))
        self._open[-1].lines.append(line)
        return line

    def show(self, statement: Any, comment: str = "", **options: Unpack[Options]) -> Line:
        """As `have`, and the block passes it on."""
        line = self.have(statement, comment, **options)
        line.shown = True
        return line

    def use(self, result: Any, comment: str = "", **options: Unpack[Options]) -> Line:
        """State a result or a fact at the given values, proving its hypotheses."""
        (application,) = self._hints(result)
        if not isinstance(application, Application):
            raise WorkbookError("use() takes a result or a fact")
        options["by"] = [*hints_of(options.get("by")), replace(application, is_exact=True)]
        return self.have(application.statement(), comment, **options)

    def obtain(self, variables: Any, statement: Any, comment: str = "", **options: Unpack[Options]) -> Line:
        """Prove that there are such values, and name them for the rest of the block."""
        listed = variables if isinstance(variables, tuple | list) else [variables]
        names = tuple(map(variable_of, listed))
        body = self._statement(statement, names)
        body = b.And(*assumed, body) if (assumed := _assumed(listed)) else body
        for name in reversed(names):
            body = b.Exists(name, body)
        line = self.have(body, comment, **options)
        line.obtains = names
        return line

    def start(self, value: Any) -> None:
        """Begin a chain, which `eq`, `le`, `lt`, `ge` and `gt` continue."""
        self._keep_assumptions(value)
        self._chains[-1] = (term_of(value), "eq", term_of(value), 0)

    def _link(self, relation: str, value: Any, comment: str, options: Options) -> Line:
        chain = self._chains[-1]
        if chain is None:
            raise WorkbookError("a chain begins with proof.start(...), in the same block")
        self._keep_assumptions(value)
        (head, overall, left, length), right = chain, term_of(value)
        line = self.have(make(relation, left, right), comment, **options)
        if overall is not None:
            is_monotone = _CHAINED[overall] * _CHAINED[relation] >= 0
            overall = max(overall, relation, key=lambda op: abs(_CHAINED[op])) if is_monotone else None
        if length:
            line.link = relation, right
            line.so_far = None if overall is None else self._statement(make(overall, head, right))
        self._chains[-1] = (head, overall, right, length + 1)
        return line

    def eq(self, value: Any, comment: str = "", **options: Unpack[Options]) -> Line:
        return self._link("eq", value, comment, options)

    def le(self, value: Any, comment: str = "", **options: Unpack[Options]) -> Line:
        return self._link("le", value, comment, options)

    def lt(self, value: Any, comment: str = "", **options: Unpack[Options]) -> Line:
        return self._link("lt", value, comment, options)

    def ge(self, value: Any, comment: str = "", **options: Unpack[Options]) -> Line:
        return self._link("ge", value, comment, options)

    def gt(self, value: Any, comment: str = "", **options: Unpack[Options]) -> Line:
        return self._link("gt", value, comment, options)

    def _within(self, block: Block) -> AbstractContextManager[Block]:
        self._unentered[block] = caller()
        return self._entered(block)

    @contextmanager
    def _entered(self, block: Block) -> Iterator[Block]:
        del self._unentered[block]
        self._open[-1].lines.append(block)
        self._open.append(block)
        self._chains.append(None)
        yield block
        self._open.pop()
        self._chains.pop()

    def fix(self, *variables: Any, given: Sequence[Any] = ()) -> AbstractContextManager[Block]:
        """Reason about arbitrary values. After the block, its result is known for all of them."""
        names = tuple(map(variable_of, variables))
        return self._within(Block(names, (*_assumed(variables), *[self._statement(g, names) for g in given])))

    def assume(self, *statements: Any) -> AbstractContextManager[Block]:
        """After the block, its result is known as an implication."""
        return self.fix(given=statements)

    def almost_surely(self, point: Any = OUTCOME, law: Any = AMBIENT) -> AbstractContextManager[Block]:
        """Reason about a point at which everything holds that is known almost surely under `law`."""
        return self._within(Block((variable_of(point),), law=term_of(law)))

    def on_event(self, *bounds: Any) -> AbstractContextManager[Block]:
        """Reason about an outcome at which some likely events all happen.

        Each bound is a line, a result or a statement: `P(A) >= p`, or `P(B) <= d` for an event that must not
        happen. After the block, its result is known to have the probability that the union bound leaves.
        """
        events = [likely_event(self._bound(bound)) for bound in bounds]
        point, law, happening = common_draw(events)
        block = Block(givens=happening)
        self._unentered[block] = caller()
        return self._on_event(block, Block((point,), law=law), events)

    def _bound(self, bound: Any) -> Term:
        if isinstance(bound, Line):
            return bound.statement if bound.so_far is None else bound.so_far
        is_result = isinstance(getattr(bound, "application", bound), Application)
        return (self.use(bound, aside=True) if is_result else self.have(bound, aside=True)).statement

    @contextmanager
    def _on_event(self, block: Block, typical: Block, events: Sequence[LikelyEvent]) -> Iterator[Block]:
        place = self._unentered[typical] = self._unentered[block]
        with self._entered(typical), self._entered(block):
            yield block
        outcome = Block(lines=block.lines).statement
        for statement, comment in union_bound(outcome, typical.variables[0], events):
            self._open[-1].lines.append(Line(statement, place, comment, aside=True))

    def invoke(self, *results: Any) -> None:
        """Record that the printed proof leans on these results, whether or not they are true."""
        if any(not hasattr(result, "key") or getattr(result, "is_fact", False) for result in results):
            raise WorkbookError("invoke() takes results of a workbook")
        self.invoked += [result.key for result in results]

    def conclude(self, by: Any) -> None:
        """Hints for the last move, from the lines to the statement."""
        self.closing_hints = self._hints(by)
