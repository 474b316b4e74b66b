"""The names of the claim language, for the parser and the printers alike."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.sorts import INT, REAL, is_function, is_plain_name
from proofbook.language.terms import Term

CONSTANTS = {"pi": b.PI, "E": b.EULER, "e": b.EULER, "oo": b.OO}
# `gamma` is left out, since it is also a letter.
_OPERATIONS = {*FUNCTIONS, "abs", "floor", "ceiling", "sign", "min", "max", "binomial", "not"} - {"gamma"}
RELATIONS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
# The operator, the sort of its variable, how many limits follow that variable, and an example.
BINDERS = {
    "Sum": ("sum", INT, 2, "Sum(f, (k, a, b))"),
    "Product": ("product", INT, 2, "Product(f, (k, a, b))"),
    "Integral": ("integral", REAL, 2, "Integral(f, (x, a, b))"),
    "Limit": ("limit", REAL, 1, "Limit(f, x, a)"),
    "Derivative": ("derivative", REAL, 0, "Derivative(f, x)"),
}

# Abbreviations that bind a variable, by their templates, which cannot show it. The first argument is a `lam`.
EXTREMA = {rf"\{which}_{{#2 \le \cdot \le #3}} (#1)": which for which in ("max", "min")}
_INFINITIES = {b.OO: r"\infty", b.MINUS_OO: r"-\infty"}
_APPROACHES: dict[str, tuple[Term | None, str]] = {
    "#2": (None, ""),
    "#2^+": (None, "+"),
    "#2^-": (None, "-"),
    **{text: (point, "") for point, text in _INFINITIES.items()},
}
# The point if it is infinite, the side from which it is approached, and the value if that is infinite.
EXTENDED_LIMITS = {
    rf"\lim_{{{where}}} (#1){ending}": (point, side, value)
    for where, (point, side) in _APPROACHES.items()
    for value, ending in [(None, ""), *[(value, f" = {text}") for value, text in _INFINITIES.items()]]
}


def binding_abbreviation(term: Term) -> bool:
    """Whether a `named` term is one of `EXTREMA` or `EXTENDED_LIMITS`."""
    return (term.data in EXTREMA or term.data in EXTENDED_LIMITS) and term.args[1].op == "lam"


def needs_quotes(variable: Term) -> bool:
    """Whether its name could be read as something else, as can that of an unknown function called `log`."""
    name = variable.name
    return not is_plain_name(name) or name == "oo" or (is_function(variable.sort) and name in _OPERATIONS)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, if any is near."""
    spellings = {name.lower(): name for name in known}
    nearest = get_close_matches(word[:100].lower(), spellings, n=1)
    return f"; did you mean '{spellings[nearest[0]]}'?" if nearest else ""


# In an abbreviation's template, what follows this is its plain text. To LaTeX it would be a comment.
PLAIN_TEXT = " %% "
