"""What an author may give a step after `by=`, and the instances that serve as examples and witnesses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from proofbook.kernel import FACTS
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.meaning import Claim, unfold
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, lam, substitute
from proofbook.search import Assignment, Entry, Move, Use, entry_named
from proofbook.workbook.authoring.expressions import dimension_of, term_of, variable_of


class WorkbookError(ValueError):
    """A workbook asks for something that makes no sense."""


def unknown(kind: str, name: str, known: list[str]) -> WorkbookError:
    close = get_close_matches(name, known, 3) or known[:12]
    return WorkbookError(f"there is no {kind} named {name!r}; did you mean {' or '.join(close) or 'none'}?")


def assignment_of(values: Mapping[Term, Term], point: Term = OUTCOME) -> Assignment:
    """An expression that is given for a random variable is a function of `point`."""
    assignment = Assignment()
    for variable, value in sorted(values.items(), key=lambda entry: s.is_number(entry[1].sort)):
        if variable.op == "dim":
            try:
                assignment.sorts[variable.data] = dimension_of(value)
            except s.SortError as error:
                raise WorkbookError(str(error)) from None
            continue
        is_random = s.is_function(variable.sort) and not s.is_function(value.sort)
        assignment.assign(variable, lam(point, value) if is_random else value)
    return assignment


@dataclass(frozen=True)
class Application:
    """A result or a fact at some values. Those that are not given are matched, or else stay as they are."""

    key: str
    is_fact: bool
    shown: Claim
    values: Mapping[Term, Term] = field(default_factory=dict)
    point: Term = OUTCOME
    scope: tuple[Term, ...] = ()
    # Whether nothing is to be matched, as when a line states this very instance.
    is_exact: bool = False

    @property
    def formula(self) -> Term:
        return FACTS[self.key].formula if self.is_fact else self.shown.formula

    def __call__(self, **values: Any) -> Application:
        sorts = {x for term in subterms(self.formula, closed=False) for x in s.sort_variables(term.sort)}
        by_name = {x.name: Term("dim", (), x) for x in sorted(sorts) if x.kind == "dimension"}
        by_name |= {variable.name: variable for variable in self.shown.variables}
        for name in values.keys() - by_name.keys():
            raise unknown(f"variable of {self.key}", name, list(by_name))
        return replace(self, values={**self.values, **{by_name[k]: term_of(v) for k, v in values.items()}})

    def under(self, point: Any, law: Any) -> Application:
        """Apply a result about random variables to functions of `point`, drawn from `law`."""
        return replace(self, values={AMBIENT: term_of(law), **self.values}, point=variable_of(point))

    def assignment(self) -> Assignment:
        """The given values. Each other variable stands for its namesake in the proof, or for itself."""
        assignment = assignment_of(self.values, self.point)
        namesakes = {x.name: x for x in self.scope}
        for x in self.shown.variables:
            is_open = x not in assignment.values and any(s.sort_variables(x.sort))
            if is_open and x.name in namesakes and x.sort.kind == namesakes[x.name].sort.kind:
                trial = Assignment(dict(assignment.values), dict(assignment.sorts))
                with suppress(s.SortError):
                    trial.assign(x, namesakes[x.name])
                    assignment = trial
        return assignment

    def use(self) -> Use:
        """As the prover takes it."""
        values, sorts = (
            self.assignment() if self.is_exact else assignment_of(self.values, self.point)
        ).parameters
        left = self.shown.variables if self.is_exact else []
        itself = {x: substitute(x, {}, dict(sorts)) for x in left}
        given = {x: unfold(value) for x, value in values}
        return Use(Entry(self.key, self.shown, self.is_fact), itself | given, dict(sorts), self.scope)

    def statement(self) -> Term:
        assignment = self.assignment()
        return substitute(self.shown.statement, assignment.values, assignment.sorts)


def fact(name: str) -> Application:
    """An entry of the kernel's table, or else the toolbox's lemma of that name."""
    entry = entry_named(name)
    if entry is None:
        raise unknown("fact", name, list(FACTS))
    return Application(entry.key, entry.is_fact, entry.claim)


def specialise(statement: Any, *values: Any) -> Move:
    """Use a universal statement (a given, a line or a `fix` block) at these values, proving its guard."""
    return Move("specialise", (term_of(getattr(statement, "statement", statement)), *map(term_of, values)))


def rewrite(old: Any, new: Any) -> Move:
    """Prove `old = new`, and put `new` for `old` everywhere: in the goal, and in all that is known."""
    return Move("rewrite", (term_of(old), term_of(new)))


def abbreviate(*values: Any) -> Move:
    """Treat each of these as a single unknown."""
    return Move("abbreviate", tuple(map(term_of, values)))


def cases(*statements: Any) -> Move:
    """Split on whether each statement holds. The hints that follow apply in every case."""
    return Move("cases", tuple(map(term_of, statements)))


def exhibit(*values: Any) -> Move:
    """The values that an existential statement asks for."""
    return Move("exhibit", tuple(map(term_of, values)))


def induction(n: Any, start: Any) -> Move:
    """Induction on `n` from `start`. It keeps the hypotheses that pass down from `n + 1` to `n`."""
    return Move("induction", (variable_of(n), term_of(start)))


def dominated_by(larger: Any, point: Any = OUTCOME) -> Move:
    """The statement's mean exists, since its function of `point` is no larger than this integrable one."""
    return Move("dominated_by", (lam(variable_of(point), term_of(larger)),))


Hint = Application | Move


def hints_of(by: Any) -> tuple[Hint, ...]:
    listed = list(by) if isinstance(by, list | tuple) else [] if by is None else [by]
    hints = tuple(getattr(hint, "application", hint) for hint in listed)
    for hint in hints:
        if not isinstance(hint, Hint):
            raise WorkbookError(
                f"{hint!r} is not a hint: give a result, a fact, or a move such as cases(...)"
            )
    return hints


class Instance:
    """Values for a claim's variables and dimensions. As a decorator, it takes a proof of what must hold at
    them."""

    def __init__(self, values: Mapping[Any, Any], by: Any = None) -> None:
        self.values = {
            term_of(x) if term_of(x).op == "dim" else variable_of(x): term_of(value)
            for x, value in values.items()
        }
        self.hints = hints_of(by)
        self.script: Callable[..., None] | None = None

    def __call__(self, script: Callable[..., None]) -> Instance:
        self.script = script
        return self


def instance_of(given: Instance | Mapping[Any, Any] | None) -> Instance | None:
    return given if given is None or isinstance(given, Instance) else Instance(given)
