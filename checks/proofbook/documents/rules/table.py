"""All the rules, what counts as a slip, and the table in `docs/documents.md`."""

from __future__ import annotations

from proofbook.documents.rules import notation, words
from proofbook.documents.rules.base import Case, Caveat, Proviso, Rule

RULES = (*words.RULES, *notation.RULES)
_REFUTED = {Proviso.SLIP: "with a slip", Proviso.TOKEN: "with a slip of one token", Proviso.NEVER: "never"}
_TOKENS = {
    "eq": ("number", "sign", "factor", "scale", "index", "power"),
    "le": ("number", "direction", "sign"),
}


def caveats(case: Case) -> list[tuple[Rule, Caveat]]:
    """The rules that apply, the strictest first."""
    found = [(rule, caveat) for rule in RULES if (caveat := rule.test(case))]
    return sorted(found, key=lambda pair: -pair[0].proviso)


def is_slip(case: Case, proviso: Proviso, side: str, kind: str) -> bool:
    """Whether a proved repair shows that the step fails by a slip, and not for want of something unsaid.

    Something unsaid can make a term vanish or a factor 1. It seldom turns a 2 into a 3.
    """
    is_equation = case.relation.op == "eq"
    if kind.startswith("argument "):
        # The function may be even, or symmetric.
        return not case.particular_values and is_slip(case, proviso, side, kind.removeprefix("argument "))
    if kind == "subscript":
        # One word can make the terms of a sequence alike: stationary, exchangeable, cyclic.
        return not case.wording.is_among_words and is_slip(case, proviso, side, "index")
    has_open_ranges = (case.unintroduced and case.wording.has_background) or case.wording.is_in_an_unread_case
    is_described = any(key in case.names for key, _ in case.wording.remarks)
    has_open_ranges = has_open_ranges or (is_described and not case.wording.is_plain)
    if not is_equation and has_open_ranges and kind != "direction":
        return False  # A bound with a weaker number in it says little of symbols whose range is not known.
    if is_equation and kind in ("lost term", "extra term", "short bracket") and case.has_a_term_that_returns:
        return True
    if kind == "short bracket":
        # What is struck out because it vanishes is struck out everywhere.
        return not case.one_sided and case.has_a_term_that_stays
    if side == "left" and (kind not in ("number", "index") or (is_equation and case.one_sided)):
        return False
    if kind == "direction" or (kind == "power" and not is_equation and proviso > Proviso.SLIP):
        return not is_equation and not case.one_sided
    if kind in _TOKENS["eq" if is_equation else "le"] or kind == "rounding":
        return True
    if proviso > Proviso.SLIP:
        return False
    is_expanded = not case.problem.is_alone or case.relation.left.op != "add" or not case.unintroduced
    return kind in _TOKENS["eq"] or (
        is_equation and kind.startswith("lost") and not case.one_sided and is_expanded
    )


def table() -> str:
    """In Markdown."""

    def code(passage: str) -> str:
        return "`" + passage.replace("|", r"\|") + "`"

    rows = [(f"`{r.id}`", r.reason, _REFUTED[r.proviso], code(r.fires), code(r.spares)) for r in RULES]
    head = [("Rule", "Why", "Refuted", "It applies to", "And not to"), ("---",) * 5]
    return "\n".join(f"| {' | '.join(row)} |" for row in (*head, *rows))
