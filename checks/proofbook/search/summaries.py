"""Says in a few words, or in a few lines, how a proof goes."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.kernel import FACTS, Proof
from proofbook.language.latex import to_latex
from proofbook.language.terms import Term
from proofbook.language.text import to_text
from proofbook.results import Formula, ProofLine

MAX_OUTLINE_LINES, MAX_OUTLINE_FORMULA = 12, 45

# What a reader would call each rule that does real work, the most telling first.
_METHODS = {
    "induction": "induction",
    "linearity": "linearity of expectation",
    "outcomes": "summing over the outcomes",
    "integrate": "integration",
    "almost_surely": "a pointwise argument",
    "bounded": "boundedness",
    "evaluate": "exact or ball arithmetic",
    "arithmetic": "polynomial arithmetic",
    "assumption": "normal forms",
}
_PLUMBING = ("cut", "split", "suppose", "keep", "restate", "fix", "specialise", "obtain", "fact", "lemma")


def formula(term: Term) -> Formula:
    return {"latex": to_latex(term), "text": to_text(term)}


def nodes(proof: Proof) -> Iterator[Proof]:
    pending = [proof]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def used(proof: Proof, rule: str) -> list[str]:
    """The names of the lemmas, or of the facts, in a proof."""
    return list(dict.fromkeys(node.parameters[0] for node in nodes(proof) if node.rule == rule))


def method(proof: Proof) -> str:
    rules = dict.fromkeys(node.rule for node in nodes(proof))
    others = [rule.replace("_", " ") for rule in rules if rule not in _METHODS and rule not in _PLUMBING]
    lemmas = [key.partition("/")[2] for key in used(proof, "lemma")]
    cited = [name for name in used(proof, "fact") if FACTS[name].reference]
    return ", ".join(
        [*lemmas, *cited, *others, *[said for rule, said in _METHODS.items() if rule in rules]][:4]
    )


def outline(proof: Proof) -> list[ProofLine]:
    """The results, facts and intermediate statements of a proof, in order, without its bookkeeping."""
    lines: list[ProofLine] = []
    for node in nodes(proof):
        line: ProofLine | None = None
        if node.rule == "lemma":
            line = {"depth": 0, "says": f"Apply {node.parameters[0].partition('/')[2]}."}
        elif node.rule == "fact":
            line = {"depth": 0, "says": FACTS[node.parameters[0]].about}
        elif node.rule == "cases" and node.parameters[0].size <= MAX_OUTLINE_FORMULA:
            line = {"depth": 0, "says": "Split on whether", "latex": to_latex(node.parameters[0])}
        elif node.rule == "cut" and node.children[0].rule == "almost_surely":
            statement = node.parameters[0]
            if statement.size <= MAX_OUTLINE_FORMULA:
                line = {"depth": 0, "says": "Pointwise,", "latex": to_latex(statement)}
        elif node.rule not in _PLUMBING:
            line = {"depth": 0, "says": f"By {_METHODS.get(node.rule, node.rule.replace('_', ' '))}."}
        if line and line not in lines:
            lines.append(line)
    return lines[:MAX_OUTLINE_LINES]
