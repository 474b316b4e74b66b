"""What is not understood is not nothing: rules on the words and relations round a step."""

from __future__ import annotations

import re

from proofbook.documents.formulas.matching import matches
from proofbook.documents.formulas.nodes import (
    Node,
    Relation,
    head_of,
    indices,
    is_name,
    key_of,
    plain_name,
    symbols,
    walk,
)
from proofbook.documents.formulas.relations import as_statement
from proofbook.documents.lexicon import VAGUE
from proofbook.documents.rules.base import LONG, Case, Caveat, Proviso, rule
from proofbook.documents.scopes.steps import DEFINITION, HYPOTHESIS, LINE, RESULT


def _is_on_the_way(case: Case) -> bool:
    """Whether it is a long link that only rewrites, in a chain of equations whose end is wanted or solved."""
    problem = case.problem
    is_within = (
        problem.relation.op == "eq" and problem.continues and bool(problem.later or not case.one_sided)
    )
    return case.wording.is_only_sought and is_within and len(list(walk(*problem.relation.sides))) > LONG


def _only_spoken_of(case: Case) -> Caveat:
    return Caveat(f'it stands with "{case.wording.governor}", so it may be a condition')


def _are_real(case: Case, keys: list[str]) -> str:
    events = {key_of(head_of(part.args[0])) for part in case.parts if part.op == "event"}
    keys = [key for key in keys if key not in events]
    return f"{case.shown(keys)} {'are' if keys[1:] else 'is'} real" if keys else ""


@rule(
    Proviso.NEVER,
    fires=r"For large $n$, \[ n^2 + 10n \le 2n^2 \]",
    spares=r"For all $n > 0$, \[ n^2 + 10n \le 2n^2 \]",
)
def not_asserted(case: Case) -> Caveat | None:
    """What is denied, wanted, solved, only spoken of, in a table or said of some values is not claimed."""
    if case.wording.withheld and not _is_on_the_way(case):
        return Caveat(f'it stands with "{case.wording.withheld}", so it is not asserted for all values')
    if case.wording.governor and case.relation.op != "eq" and case.names and not case.is_declared:
        return _only_spoken_of(case)
    if case.relation.op == "ne" and case.names and not case.is_declared:
        return Caveat("it says only that the two sides differ in general")
    for op, *sides in (fact.relation for fact in case.problem.facts) if case.relation.op != "eq" else ():
        keys = {key_of(side) for side in sides if side.op == "sym" and op != "eq"}
        if keys & case.names.keys() and keys.intersection(case.wording.thresholds):
            return Caveat("it is claimed only beyond a threshold that is not given")
    for key, words in case.wording.remarks if case.relation.op != "eq" else ():
        if key in case.names and VAGUE & set(words.split()) and not case.declares(key):
            return Caveat(f'the text says "{words}" of {case.shown([key])}')
    return None


@rule(
    Proviso.TOKEN,
    fires=r"For a normalised vector $u$, \[ z = (2u)^\top (u + v) = 2 + 2 u^\top v \]",
    spares=r"For a vector $u$, \[ z = (2u)^\top (u + v) = 2 + 2 u^\top v \]",
)
def words_on_a_symbol(case: Case) -> Caveat | None:
    """Unknown words beside a symbol may restrict it, or make it something other than a real number."""
    said = {key: words for key, words in case.wording.remarks if key in case.names and not case.declares(key)}
    if not said:
        return None
    key = min(said)
    unsure = [
        key for key in sorted(said) if key in case.unintroduced or re.search("complex|-valued", said[key])
    ]
    return Caveat(
        f'the words "{said[key]}" about {case.shown([key])} are not understood', _are_real(case, unsure)
    )


@rule(
    Proviso.TOKEN,
    fires=r"In characteristic two, \[ (a + b)^2 = a^2 + b^2 \]",
    spares=r"In the same way, \[ (a + b)^2 = a^2 + b^2 \]",
)
def words_on_the_step(case: Case) -> Caveat | None:
    """Unknown words that say when or why a step holds, or a reference, may bring in a fact."""
    if words := case.wording.qualifier:
        return Caveat(f'the words "{words}" are not understood', f'"{words}" does not change what it means')
    if _is_on_the_way(case):
        return Caveat(f'it stands with "{case.wording.withheld}", so it may be a condition')
    if case.wording.reason == "ref":
        is_applied = any(fact.is_cited for fact in case.used)
        return None if is_applied else Caveat("it cites something that could not be applied")
    if case.wording.governor and case.names and not (case.wording.reason or case.is_declared):
        return _only_spoken_of(case)
    return Caveat(f'its reason, "{case.wording.reason}", is not understood') if case.wording.reason else None


@rule(
    Proviso.SLIP,
    fires=r"Position and momentum act on states. Then \[ z = xp - px = 0 \]",
    spares=r"Position and momentum act on states. Let $x, p \in \mathbb{R}$. Then \[ z = xp - px = 0 \]",
)
def never_introduced(case: Case) -> Caveat | None:
    """Among words that are not understood, a symbol that nothing introduces may be anything."""
    if not case.wording.has_background:
        return None
    if keys := case.unintroduced:
        return Caveat(f"nothing that is understood introduces {case.shown(keys)}", _are_real(case, keys))
    if case.names:
        return None
    has_units = any(part.op in ("log", "sin", "cos", "tan") for part in case.parts)
    return Caveat(
        "the text may have conventions of its own",
        "logarithms are natural, and angles in radians" if has_units else "",
    )


@rule(
    Proviso.NEVER,
    fires=r"Here $[x]$ denotes the floor. \[ z = [a + b] = [a] + [b] \]",
    spares=r"Here $[x]$ denotes the floor. \[ z = (a + b) = b + a \]",
)
def sign_explained(case: Case) -> Caveat | None:
    """The text gives a bracket or a sign a meaning of its own."""
    sign = case.wording.explained
    return Caveat(f"the text gives a meaning to {sign}", f"{sign} has its usual meaning") if sign else None


@rule(
    Proviso.TOKEN,
    fires=r"Let $y \in S$. \[ z = 1 - 2ys + s^2 = (1 - ys)^2 \]",
    spares=r"Let $y \in [0, 1]$. \[ z = 1 - 2ys + s^2 = (1 - ys)^2 \]",
)
def relation_not_met(case: Case) -> Caveat | None:
    """A witness must meet each relation on its symbols, and one that is unread or far off may rule it out."""
    for key, source in case.wording.strays:
        if key in case.names and not case.declares(key):
            return Caveat(f"it may follow from {source}, which is not read")
    if case.unmet or not all(fact.is_firm and not fact.is_far for fact in case.used):
        return Caveat("it may follow from an earlier relation in a way that was not found")
    return None


@rule(
    Proviso.NEVER,
    fires=r"\[ c = 2a \] and then \[ c = 3a \]",
    spares=r"\[ c = 2a \] and then \[ c + a = 4a \]",
)
def value_of_a_name(case: Case) -> Caveat | None:
    """An equation that starts with a bare name gives it a value, perhaps a new one for another case."""
    problem, left = case.problem, case.problem.relation.left
    if problem.relation.op != "eq" or problem.continues or case.is_declared:
        return None
    if not is_name(left):
        values = [f.relation for f in problem.facts if f.origin == HYPOTHESIS and f.relation.op == "eq"]
        is_set = any(r.left == left and r.right.op == problem.relation.right.op == "num" for r in values)
        return Caveat("it was assumed to have another value, so this is another case") if is_set else None
    is_worked_out = left.op in ("gradient", "slope", "derivative") or (
        left.op == "call" and (left.args[0].text.endswith("'") or all(x.op == "num" for x in left.args[1:]))
    )
    has_sources = bool(case.used) and all(
        fact.is_cited or (is_worked_out and fact.origin == DEFINITION) for fact in case.used
    )
    is_identity = left.op not in ("sym", "call") and not case.used and not case.one_sided
    return (
        None
        if has_sources or is_identity
        else Caveat("it gives a value to a quantity, which may be its meaning here")
    )


@rule(
    Proviso.NEVER,
    fires=r"Let $h = 1/4$. We cut $h$ in half. \[ z = 8h + 1 = 2 \]",
    spares=r"Let $h = 1/4$. We substitute $h$. \[ z = 8h + 1 = 2 \]",
)
def value_in_doubt(case: Case) -> Caveat | None:
    """An unknown word whose subject or object is a parameter may give it another value."""
    given = [fact.relation.left for fact in case.used] + [
        fact.relation.left
        for fact in case.problem.facts
        if fact.origin == DEFINITION and key_of(head_of(fact.relation.left)) in case.one_sided
    ]
    for key, word in case.wording.acted_on:
        for name in (plain_name(x) for x in given if x.op == "sym" and key_of(x) == key):
            return Caveat(f'"{word}" may change the value of {name}', f'"{word}" leaves {name} as it was')
    return None


@rule(
    Proviso.NEVER,
    fires=r"Suppose inductively that $a_k \le 2^k$. Then \[ a_{k+1} \le 2^{k+1} \]",
    spares=r"Suppose inductively that $a_k \le 2^k$. Then \[ a_k + 1 \le 2^k \]",
)
def inductive_step(case: Case) -> Caveat | None:
    """What is supposed of one term is claimed of the next on other grounds, which may be in words."""
    step = as_statement(case.problem.relation)
    for fact in case.problem.facts:
        own = symbols(*[i for x in walk(*fact.relation.sides) if x.op == "sym" for i in indices(x)])
        if fact.origin == HYPOTHESIS and own and matches(as_statement(fact.relation), step, own, {}):
            return Caveat("it is the step of an induction")
    return None


def _terms(relation: Relation, key: str) -> set[Node]:
    return {x for x in symbols(*relation.sides) if key_of(x) == key}


@rule(
    Proviso.NEVER,
    fires=r"Let $a_0 = 1$ and $a_{k+1} = a_k/2$. For all $k \ge 0$, \[ a_k \le 1 \]",
    spares=r"Let $a_0 = 1$ and $a_{k+1} = a_k/2$. For all $k \ge 0$, \[ a_{k+1} + 1 = a_k + 1 \]",
)
def by_recurrence(case: Case) -> Caveat | None:
    """What is said of one term may follow from the start of its sequence, which a witness skips."""
    relations = [fact.relation for fact in case.problem.facts if fact.origin not in (LINE, RESULT)]
    for key in (key for key in case.names if key.endswith("_")):
        said = [_terms(relation, key) for relation in relations]
        own = [x for x in _terms(case.problem.relation, key) if symbols(*indices(x))]
        has_a_start = any(not symbols(*indices(x)) for terms in said for x in terms)
        has_a_rule = any(sum(bool(symbols(*indices(x))) for x in terms) > 1 for terms in said)
        if len(own) == 1 and has_a_start and has_a_rule:
            return Caveat(f"it may follow by induction from the recurrence of {own[0].text}")
    return None


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = (a + b)^2 + c \] The first term is \[ = a^2 + 2ab + b^2 \]",
    spares=r"\[ z = (a + b)^2 + c \] \[ = a^2 + 2ab + b^2 \]",
)
def left_side_in_words(case: Case) -> Caveat | None:
    """A display that starts with a sign goes on from the last one, unless the text between names its side."""
    return Caveat("its left side may be another") if case.wording.resumes else None


RULES = (
    not_asserted,
    inductive_step,
    by_recurrence,
    value_of_a_name,
    value_in_doubt,
    sign_explained,
    words_on_a_symbol,
    words_on_the_step,
    left_side_in_words,
    relation_not_met,
    never_introduced,
)
