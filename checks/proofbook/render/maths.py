"""LaTeX to MathML that can wrap."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from proofbook.results import Formula

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_TAG = re.compile(r"<(/?)[^>]*?(/?)>")
_BREAK = re.compile(r"<mo(?: [^>]*)?>(=|≠|≤|≥|&lt;|&gt;|⟹|⇒|⟺|⇔|∧|∨|\+|−)</mo>")
# Formulas with less LaTeX than this fit on a phone's line.
_SHORT = 48


def _children(markup: str) -> Iterator[str]:
    depth = start = 0
    for tag in _TAG.finditer(markup):
        depth += -1 if tag[1] else 0 if tag[2] else 1
        if depth == 0:
            yield markup[start : tag.end()]
            start = tag.end()


def _pieces(markup: str) -> list[str]:
    """Browsers do not break a formula, so cut it before each outermost relation and sum, as TeX would."""
    pieces, after_operator = [""], True
    for child in _children(markup):
        operator = _BREAK.fullmatch(child)
        if operator and not after_operator:
            pieces.append(f'<mo form="infix">{operator[1]}</mo>')
        else:
            pieces[-1] += child
        if child.startswith(('<mspace width="1em"', '<mspace width="2em"')):
            pieces.append("")
        after_operator = child.startswith("<mo") and not child.startswith("<mover")
    return [piece for piece in pieces if piece]


def _compact(markup: str) -> str:
    """The same MathML in fewer bytes, as HTML allows."""
    markup = markup.replace("&ApplyFunction;", "\u2061").replace("0.1667em", ".17em")
    return re.sub(r"<[^>]*[^/]>", lambda tag: re.sub(r'="([\w.-]+)"', r"=\1", tag[0]), markup)


@lru_cache(maxsize=8192)
def _typeset(latex: str, display: bool) -> str | None:
    try:
        whole = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError:
        return None
    inner = whole[whole.index(">") + 1 : whole.rindex("<")]
    if re.search(r"<a[ >]| href=", inner):
        return None
    opening = "<math class=d>" if display else "<math>"
    pieces = _pieces(inner) if len(latex) > _SHORT else [inner]
    return "<wbr>".join(f"{opening}{_compact(piece)}</math>" for piece in pieces)


def mathml(formula: Formula, display: bool = False) -> Markup:
    """The formula typeset, or its plain text if it cannot be."""
    typeset = _typeset(formula["latex"], display) if formula.get("latex") else None
    if typeset is None:
        return Markup("<code class=plain>{}</code>").format(formula.get("text") or formula.get("latex", ""))
    return Markup(typeset)
