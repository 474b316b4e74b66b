"""Spells out named events, integrals against measures, and sums over the values of a variable."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from proofbook.documents.checking.variants.base import Variant, as_fraction, parts_of, product, rewritten
from proofbook.documents.formulas.cursor import Usage, has_sign
from proofbook.documents.formulas.declarations import RANDOM_KINDS
from proofbook.documents.formulas.events import event, law_named, whole_space
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    ONE,
    Node,
    Relation,
    binds,
    head_of,
    is_capital,
    key_of,
    keys_in,
    mentions,
    node,
    plain_name,
    replaced,
    symbol,
    walk,
)
from proofbook.documents.formulas.parser import Parser
from proofbook.documents.formulas.randomness import without_means
from proofbook.documents.formulas.relations import HOLDS
from proofbook.documents.scopes.ledger import keys_of
from proofbook.documents.scopes.notation import is_over_all
from proofbook.documents.scopes.steps import DEFINITION, StepProblem
from proofbook.documents.scopes.traits import Trait
from proofbook.documents.source.tokens import Unread, split, tokens_of

_RATIO_OF_MEASURES = re.compile(r"d ?\\(\w+) / d ?\\(\w+)")
_NAMED_LAWS = frozenset(("normal", "gaussian", "rademacher", "bernoulli", "binomial", "poisson", "geometric"))
_MEASURE = re.compile(r"\\(mu|nu|pi|rho|xi|zeta|lambda) ?|[PQ]")


def as_defined_events(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """After E = {X > t}, the event E is that X > t."""
    meanings = dict[Node, Node]()
    for op, name, value in (f.relation for f in problem.facts if f.origin == DEFINITION and not f.guards):
        tokens = tokens_of(value.args[1].text) if op == "eq" and head_of(value).text == "set@@" else []
        if has_sign(tokens) and not split(tokens, ":", r"\mid", ";")[1:]:
            with suppress(Unread):
                meanings.setdefault(node("event", name), event(Parser([], Usage(), 0), tokens))
    names = ", ".join(plain_name(part.args[0]) for part in parts_of(relations) if part in meanings)
    return rewritten(relations, lambda x: meanings.get(x, x), f"{names} is the event that the text defines")


def as_means_under_measures(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """An integral with no variable is the mass of its measure times a mean."""

    def averaged(tree: Node) -> Node:
        is_whole = head_of(tree).text == "integral@@" and len(tree.args) == 4
        is_whole = is_whole and tree.args[2].text.replace(" ", "") in ("", r"_{\Omega}")
        if not is_whole or not _MEASURE.fullmatch(tree.args[3].text):
            return tree
        (measure,) = tree.args[3].args
        if key_of(measure) in problem.wording.having(Trait.SIGNED):
            return tree
        mean = node("expect", law_named(measure), tree.args[1])
        return mean if is_capital(measure) else node("mul", whole_space(measure), mean)

    note = "each integral is against a finite measure, which is a distribution if it is called P or Q"
    return rewritten(relations, averaged, note)


def as_one_measure(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """With dP/dQ in a step, a mean under P is the mean under Q of its product with dP/dQ."""
    parts = parts_of(relations[:1])
    laws = {
        part.args[0].args[1].text: part.args[0] for part in parts if part.op in AVERAGES and part.args[0].args
    }
    ratios = {part: names for part in parts if (names := _measures_in(part)) and set(names) <= set(laws)}
    is_denied = any("not" in words.split() for _, words in problem.wording.remarks)
    if len(ratios) != 1 or (is_denied and "singular" in problem.wording.topics):
        return None
    ((written, (upper, lower)),) = ratios.items()
    density = node("abs", Node("opaque", (), f"d{upper} / d{lower}") if written.op != "opaque" else written)
    masses = whole_space(symbol(upper)), whole_space(symbol(lower))

    def moved(tree: Node) -> Node:
        if tree == written:
            return density
        is_plain = tree.op in ("expect", "probability") and len(tree.args) == 2
        if is_plain and tree.args[0] == laws[upper] and not any(x.op in AVERAGES for x in walk(tree.args[1])):
            operand = tree.args[1] if tree.op == "expect" else node("indicator", tree.args[1])
            mean = node("expect", laws[lower], node("mul", operand, density))
            return node("div", node("mul", masses[1], mean), masses[0]) if masses[0] in parts else mean
        return product(*as_fraction(tree)) if tree.op == "mul" and masses[0] in tree.args else tree

    return rewritten(relations, moved, f"{upper} has the density d{upper}/d{lower} with respect to {lower}")


def _measures_in(tree: Node) -> tuple[str, ...]:
    if tree.op == "derivative" and len(tree.args) == 2 and all(map(is_capital, tree.args)):
        return tuple(law_named(x).args[1].text for x in tree.args[::-1])
    found = _RATIO_OF_MEASURES.fullmatch(tree.text) if tree.op == "opaque" else None
    return found.groups() if found else ()


def as_values_taken(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """A sum over all s, with a factor that asks for S = s, has just the term for S."""
    notes = dict[str, None]()
    with_a_law = {key for key, words in problem.wording.remarks if not _NAMED_LAWS.isdisjoint(words.split())}
    with_a_law.update(*[keys_of(fact.relation) for fact in problem.facts if fact.relation.op == HOLDS])
    random = {key_of(x) for kind, said in problem.described if kind in RANDOM_KINDS for x in said}
    random |= {key for key, words in problem.wording.remarks if "random" in words}

    def summed(total: Node) -> Node:
        is_counted = total.op == "sum" and total.args[2] == ONE and total.args[3].op == "sym"
        if not (is_counted or (total.op == "total" and is_over_all(total) and total.text == "sum")):
            return total
        if not (found := _picked(total.args[0], total.args[1])):
            return total
        variable, term = found
        if any(x.op in AVERAGES for x in walk(total)) and random & keys_in(without_means(total)):
            return total  # It would be averaged too.
        # One with a distribution has values of its own, which may start at 0.
        if is_counted and (key_of(head_of(variable)) in with_a_law or not _is_a_choice(variable)):
            return total
        values = f"from 1 to {plain_name(total.args[3])}" if is_counted else "that the sum runs over"
        notes[f"{plain_name(variable)} takes only the values {values}"] = None
        return term

    found = rewritten(relations, summed, "")
    return found and found._replace(notes=tuple(notes))


def _is_a_choice(variable: Node) -> bool:
    """As the arm A_t is. The limits of a sum for a count X are what a slip gets wrong."""
    return bool(variable.args) and head_of(variable).text in tuple("AIJCKYZaiyzc")


def _asked(s: Node, statement: Node) -> tuple[Node, list[Node]] | None:
    """The S of a statement that S = s, and what else it says."""
    said = list(statement.args if statement.op == "and" else [statement])
    for part in [x for x in said if x.op == "rel" and x.text == "eq" and s in x.args]:
        variable = part.args[part.args[0] == s]
        if not mentions(variable, s):
            return variable, [x for x in said if x != part]
    return None


def _picked(s: Node, body: Node) -> tuple[Node, Node] | None:
    """S, and the sum over s of the body."""
    above, below = as_fraction(body)
    for place, factor in enumerate(above):
        others = [*above[:place], *above[place + 1 :]]
        varying, fixed = ([x for x in others if mentions(x, s) == kind] for kind in (True, False))
        if any(mentions(x, s) for x in below) or not mentions(factor, s):
            continue
        if found := _with_factors(s, factor, varying):
            return found[0], product([*fixed, found[1]], below)
    return None


def _with_factors(s: Node, factor: Node, others: list[Node]) -> tuple[Node, Node] | None:
    """The sum over s of a factor that picks it out, times some others."""
    asked = _asked(s, factor.args[-1]) if factor.op in ("indicator", "probability") else None
    if factor.op == "indicator" and asked:
        variable, rest = asked
        term = product([*others, *([node("indicator", node("and", *rest))] if rest else ())])
        # Under a mean or a binder, S would not be the same S.
        is_captured = any(
            mentions(x, s) and (x.op in (*AVERAGES, "opaque") or binds(x) and mentions(variable, x.args[0]))
            for x in walk(term, scripts=True)
        )
        return None if is_captured else (variable, replaced(term, {s: variable}))
    is_linear = factor.op in ("sum", "expect") or (factor.op == "total" and factor.text == "sum")
    is_a_mean = factor.op in ("expect", "probability") and len(factor.args) == 2
    if not (is_a_mean or (is_linear and factor.op != "expect")) or any(
        mentions(x, s) for x in (factor.args[0], *factor.args[2:])
    ):
        return None
    inside = node("indicator", factor.args[1]) if factor.op == "probability" else factor.args[1]
    if is_a_mean:
        moved = [_under_the_mean(x, factor) for x in others]
    else:
        moved = [None if mentions(x, factor.args[0]) else x for x in others]
    found = _picked(s, product([inside, *filter(None, moved)])) if all(moved) else None
    if found is None:
        return None
    op = "expect" if is_a_mean else factor.op
    return found[0], factor._replace(op=op, args=(factor.args[0], found[1], *factor.args[2:]))


def _under_the_mean(factor: Node, mean: Node) -> Node | None:
    """P(A) E[X | A] is the mean of X on A. Anything else that is random would be averaged too."""
    if factor.op in ("expect", "probability") and mean.op == "probability":
        is_given_it = (factor.args[0], *factor.args[2:]) == mean.args
        operand = factor.args[1] if factor.op == "expect" else node("indicator", factor.args[1])
        return operand if is_given_it else None
    is_random = any(x.op in AVERAGES or (is_capital(x) and x.text != "Delta") for x in walk(factor))
    return None if is_random else factor
