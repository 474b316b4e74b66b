"""Why a step that fails as written may be right all the same. A false alarm costs the reader's trust."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.documents.equations import Form, is_cited
from proofbook.documents.intent import carries_its_remainder
from proofbook.documents.names import letter, plain_name
from proofbook.documents.nodes import (
    ANY,
    AVERAGES,
    BINDERS,
    Node,
    is_bold,
    is_capital,
    is_name,
    mentions,
    symbol,
    symbols,
    unknowns,
    walk,
)
from proofbook.documents.steps import Step
from proofbook.documents.translation import SIZE_GUESSED, Reading
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language.meaning import unfold
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term, subterms

_SOLVES = re.compile(r"\b(solv\w*|setting|equat(e|es|ing)|satisf\w+|constraints?|requir\w+|impos\w+)\b", re.I)
_ASSUMES = re.compile(
    r"\b(set|suppos\w*|assum\w*|iff?|when(ever)?|where|such that|conditions?|equations?|roots?|must|provided"
    r"|let|choos\w+|until|want|need\w*|unless|not|false|wrong\w*|fails?)\b",
    re.IGNORECASE,
)
_TINY = 4  # nodes: a lone x^2 = x is one slip from an identity, and is hardly meant as one
_TRUNCATES = re.compile(
    r"\b(up to (an? )?(\w+ )?(constant|terms)"
    r"|(to|through) (first|second|leading|lowest) order|keeping|neglecting)\b",
    re.IGNORECASE,
)
_DIFFERENTIAL = re.compile(r"(?<![\\a-zA-Z])d[a-zA-Z]\^")
_UNITS, _D = (symbol("i"), symbol("j")), symbol("d")
_CAPITAL_C, _CAPITAL_I = symbol("C"), symbol("I")
_REMAINDERS = ("O@", "const@")


def _is_about_a_name(step: Step, form: Form) -> bool:
    """Whether a side is a bare symbol, f(x) or the like, other than a defined function at a new point."""
    for side, other in ((step.left, step.right), (step.right, step.left)):
        if side is None or other is None or not is_name(side):
            continue
        if side.op not in ("sym", "call") and unknowns(side) == unknowns(other):
            continue
        kept = (*walk(*form.relation[1:]), *[premise.relation.left for premise in form.used])
        opens = side is step.left and not step.continues
        is_bounded = (step.op != "eq" or not step.continues) and not unknowns(other)
        if (opens or step.alone or is_bounded) and (side.op != "call" or side in kept):
            return True
    return False


def _uncancelled(form: Form, reading: Reading) -> list[Node]:
    """The unknowns that are on one side only, and that the normal form does not cancel."""
    left_over = {
        reading.symbols[x].text for x in normal(unfold(reading.statement)).free if x in reading.symbols
    }
    return [x for x in form.one_sided if x.op != "sym" or x.text in left_over]


def _has_roots(step: Step, form: Form, reading: Reading) -> bool:
    """Whether a polynomial in one undeclared symbol is set equal to something with another leading term."""
    if (
        len(form.unknowns) > 1
        or step.declared.mentions(*form.unknowns)
        or not is_number(reading.statement.args[0].sort)
    ):
        return False
    if any(part.op in BINDERS for part in walk(*form.relation[1:])):
        return False
    leading: list[object] = []
    for side in map(polynomial, unfold(reading.statement).args):
        is_plain = all(atom.op == "var" for monomial in side for atom, _ in monomial)
        terms = [(sum(power for _, power in monomial), c) for monomial, c in side.items()]
        leading.append(max(terms, default=0) if is_plain else None)
    return leading[0] != leading[1]


def _sized(side: Term) -> Iterator[Term]:
    """The determinants of multiples and the traces of identities, which depend on the size of the matrix."""
    for part in subterms(normal(side), closed=False):
        is_determinant = part.op == "apply" and part.args[0].op == "var" and part.args[0].name == "det"
        if part.op == "dim" or (is_determinant and any(inner.op == "scale" for inner in subterms(part))):
            yield part


def _may_be_the_identity(step: Step, form: Form) -> bool:
    """Whether a plain I is added to another capital, and nothing shows that either is a matrix."""
    if _CAPITAL_I not in form.unknowns or any(map(step.declared.mentions, form.unknowns)):
        return False
    sums = [part for part in walk(*form.relation[1:]) if part.op == "add" and _CAPITAL_I in part.args]
    is_plain = not any(part.op in ("transpose", "trace", "det") for part in walk(*form.relation[1:]))
    return is_plain and any(is_capital(x) and x != _CAPITAL_I for x in symbols(*sums))


def _absorbs_a_constant(step: Step, form: Form) -> bool:
    """Whether both sides end in + C, and have it nowhere else."""
    ends = all(side.op == "add" and side.args[-1] == _CAPITAL_C for side in form.relation[1:])
    count = sum(part == _CAPITAL_C for part in walk(*form.relation[1:]))
    has_others = any(is_capital(x) and x != _CAPITAL_C for x in form.unknowns)
    return step.op == "eq" and ends and count == 2 and not (has_others or step.declared.mentions(_CAPITAL_C))


def bar(step: Step, form: Form) -> str:
    """A reason never to refute the step in this form, or nothing."""
    if step.guesses:
        return step.guesses[0]
    if step.conventions:
        return f"it could be judged only if {step.conventions[0]}"
    parts = [part for whole in walk(*form.relation[1:]) for part in (whole, *whole.args[:1])]
    if any(part.text in _REMAINDERS for part in parts) and not carries_its_remainder(form):
        return "it holds only up to a remainder or a constant"
    if _absorbs_a_constant(step, form):
        return "C may be a constant of integration"
    for unit in (x for x in _UNITS if x in form.unknowns and not step.declared.mentions(x)):
        if not any(x.args for x in form.unknowns):
            return f"{unit.text} may be the imaginary unit, and complex numbers are not read"
    if _D in form.unknowns and not step.declared.mentions(_D) and _DIFFERENTIAL.search(step.source):
        return "d may mark a differential"
    if step.op == "eq" and _TRUNCATES.search(step.lead_in):
        return "the text says that it leaves terms out"
    if _may_be_the_identity(step, form):
        return "I may be an identity matrix; if so, declare the other capitals with `matrix`"
    if restricted := [
        x for x in form.unknowns if x.text in step.cues.restricted and not step.declared.mentions(x)
    ]:
        return f"the text restricts {plain_name(min(restricted))} to a set that is not read"
    vectors = [x for x in form.unknowns if x in step.cues.orthogonal or is_bold(x)]
    in_words = step.cues.described | (step.cues.orthogonal if len(vectors) > 1 else frozenset())
    if described := [x for x in form.unknowns if x in in_words and not step.declared.mentions(x)]:
        return f"the text restricts {plain_name(min(described))} in words, which are not read"
    if r"\dagger" in step.source:
        return "its symbols may be operators that do not commute"
    if step.op == "ne" and form.unknowns:
        return "it says only that the two sides differ in general"
    if _is_about_a_name(step, form):
        return "it states something about a quantity that is not defined here"
    is_tiny = step.op == "eq" and all(len(list(walk(side))) < _TINY for side in form.relation[1:])
    if step.alone and (step.solving or (form.unknowns and (is_tiny or _SOLVES.search(step.lead_in)))):
        return "it is an equation to solve" if step.op == "eq" else "it is a condition"
    return ""


def doubt(step: Step, form: Form, reading: Reading) -> str:
    """A reason to refute the step only if one slip of the pen explains its failure, or nothing."""
    _, left, right = form.relation
    constant = next((side for side in (left, right) if not unknowns(side)), None)
    if step.alone and form.unknowns:
        is_assumed = _ASSUMES.search(step.lead_in)
        if step.op == "eq" and (constant is not None or is_assumed or _has_roots(step, form, reading)):
            return "it seems to be an equation to solve"
        if is_assumed:
            return "it seems to be a condition"
    varied = [part.args[0] for part in walk(left, right) if part.op == "derivative"]
    if any(p.relation.left.op == "sym" and mentions(p.relation.right, x) for p in form.used for x in varied):
        return "it is not clear which symbols vary under the derivative"
    undeclared = [x for x in _uncancelled(form, reading) if not step.declared.mentions(x)]
    is_bound = step.continues and step.op != "eq" and constant is not None
    is_bound = (
        is_bound
        and all(x.op == "sym" for x in form.unknowns)
        and (len(undeclared) < 2 or constant != Node("num", (), "0"))
    )
    if undeclared and not is_bound:
        return one_sided(undeclared)
    if re.search(r"\\(eq)?ref|\(\d+\)", step.cites) and not any(
        is_cited(premise, step) for premise in form.used
    ):
        return "it cites an equation that could not be applied"
    means = [{part for part in walk(side) if part.op in AVERAGES} for side in (left, right)]
    may_be_independent = len(reading.random) > 1 and not all(map(step.declared.mentions, reading.random))
    if reading.random and means[0] != means[1] and (step.law_is_known or may_be_independent):
        return "it may rest on how the random variables are distributed"
    if step.may_omit and any(part.op == "dot" for part in subterms(unfold(reading.statement), closed=False)):
        return "the text says that something vanishes, and its vectors may be orthogonal"
    if related := _related(form):
        return f"{related} may be related"
    if any(
        not is_name(premise.relation.left) or premise.relation.left in walk(left, right)
        for premise in form.used
    ):
        return "it may follow from an earlier equation in another way"
    if len({frozenset(_sized(side)) for side in unfold(reading.statement).args}) > 1:
        return "one of its symbols may be the size of a matrix"
    if SIZE_GUESSED in reading.notes:
        return "the size of its identity matrix is not clear"
    if reading.has_stand_ins:
        return "it has an operation whose laws are not all known"
    if step.op != "eq" and any(x.op != "sym" and x.op != "law" for x in form.unknowns):
        return "it may rest on a property of an unknown function"
    if not all(premise.near for premise in form.used):
        return "it may not be meant in the sense of an earlier section"
    return ""


def _related(form: Form) -> str:
    """A symbol beside the indexed terms of its letter is often their mean, their total or their vector."""
    named = sorted(x for x in form.unknowns if x.op == "sym")
    for family in (x for x in named if ANY in walk(x, scripts=True)):
        for other in named:
            is_same_letter = letter(other).removesuffix("bar").lower() == letter(family).lower()
            if is_same_letter and other != family and (letter(other) != letter(family) or not other.args):
                return f"{plain_name(other)} and the terms {plain_name(family)}i"
    return ""


def one_sided(found: list[Node]) -> str:
    names = sorted({_name(x) for x in found})
    return "only one side has " + ", ".join(names[:4]) + (" and more" if len(names) > 4 else "")


def _name(tree: Node) -> str:
    if tree.op == "call":
        return f"{plain_name(tree.args[0])}({', '.join(map(plain_name, symbols(*tree.args[1:]))) or '...'})"
    kinds = {"law": "an expectation", "derivative": "a derivative", "opaque": "a sum or integral over a set"}
    return kinds.get(tree.op) or plain_name(tree).rstrip("_")
