"""Says in a few words, or in a few lines, how a proof goes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofbook.kernel import FACTS, Proof
from proofbook.language.latex import to_latex
from proofbook.language.terms import Term
from proofbook.results import ProofLine

MAX_OUTLINE_LINES, MAX_OUTLINE_FORMULA = 12, 45

# What a reader would call each rule that does real work, the most telling first.
_METHODS = {
    "induction": "induction",
    "monotone": "the sign of a derivative",
    "linearity": "linearity of expectation",
    "outcomes": "summing over the outcomes",
    "integrate": "integration",
    "differentiate": "differentiation",
    "neighbourhood": "continuity",
    "almost_surely": "a pointwise argument",
    "bounded": "boundedness",
    "evaluate": "exact or ball arithmetic",
    "ranges": "interval arithmetic",
    "certificate": "polynomial arithmetic",
    "arithmetic": "polynomial arithmetic",  # It may yet get a certificate. `on_z3` says if it did not.
    "simplify": "the laws of algebra",
    "assumption": "normal forms",
}
_PLUMBING = (
    *("cut", "split", "suppose", "keep", "restate", "fix", "specialise", "obtain", "fact", "lemma"),
    *("normalise", "abbreviate", "exhibit"),
)


def nodes(proof: Proof) -> Iterator[Proof]:
    """The steps of a proof, in order."""
    pending = [proof]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def used(proof: Proof, rule: str) -> list[str]:
    """The names of the lemmas, or of the facts, in a proof."""
    return list(dict.fromkeys(node.parameters[0] for node in nodes(proof) if node.rule == rule))


def method(proof: Proof) -> str:
    """The few most telling things that a proof uses."""
    rules = dict.fromkeys(node.rule for node in nodes(proof))
    others = [rule.replace("_", " ") for rule in rules if rule not in _METHODS and rule not in _PLUMBING]
    lemmas = [key.partition("/")[2] for key in used(proof, "lemma")]
    methods = dict.fromkeys(said for rule, said in _METHODS.items() if rule in rules)
    return ", ".join([*lemmas, *others, *methods][:4])


def _said(words: str, *terms: Term) -> ProofLine:
    """With the terms, if they are short enough to help."""
    if not terms or sum(term.size for term in terms) > MAX_OUTLINE_FORMULA:
        return {"depth": 0, "says": f"{words[:-1]}." if words.endswith(":") else words}
    return {"depth": 0, "says": words, "latex": r",\quad ".join(map(to_latex, terms))}


def _instance(words: str, values: Sequence[tuple[Term, Term]]) -> ProofLine:
    changed = [(x, value) for x, value in values if x != value]
    if not changed or sum(value.size for _, value in changed) > MAX_OUTLINE_FORMULA:
        return _said(words)
    latex = r",\quad ".join(rf"{to_latex(x)} := {to_latex(value)}" for x, value in changed)
    return {"depth": 0, "says": f"{words} Take", "latex": latex}


def _line(node: Proof) -> ProofLine | None:
    given = node.parameters
    match node.rule:
        case "lemma":
            return _instance(f"Apply {given[0].partition('/')[2]}.", given[2])
        case "fact":
            line = _instance(FACTS[given[0]].about, given[1])
            line["fact"] = given[0]
            return line
        case "cases":
            return _said("Split into cases:", given[0])
        case "exhibit":
            return _said("Give the value that is asked for:", given[0])
        case "induction":
            return _said("Use induction on the range:", given[0] >= given[1])
        case "monotone":
            return _said("Find the sign of this function's derivative:", given[0])
        case "cut" if node.children[0].rule == "almost_surely" and given[0].size <= MAX_OUTLINE_FORMULA:
            return _said("Pointwise,", given[0])
    return None


def outline(proof: Proof) -> list[ProofLine]:
    """The results, facts and intermediate statements of a proof, in order, without its bookkeeping."""
    lines: list[ProofLine] = []
    for line in filter(None, map(_line, nodes(proof))):
        if line not in lines:
            lines.append(line)
    if (more := len(lines) - MAX_OUTLINE_LINES) > 1:
        lines[MAX_OUTLINE_LINES:] = [_said(f"There are {more} more such steps.")]
    rules = {node.rule for node in nodes(proof)}
    if means := [
        said for rule, said in _METHODS.items() if rule in rules and rule not in ("induction", "monotone")
    ]:
        listed = " and ".join(filter(None, [", ".join(means[:-1]), means[-1]]))
        lines.append(_said(f"{'The rest is' if lines else 'It follows'} by {listed}."))
    return lines
