"""LaTeX to MathML that can wrap."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from math_core import LatexError, LatexToMathML

from proofbook.render.model import Math

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_TAG = re.compile(r"<[^>]*>")
_NEEDLESS_QUOTES = re.compile(r'(=)"([\w.-]+)"(?=[^<>]*(?<!/)>)')
_OPERATOR = re.compile(r"<mo(?: [^>]*)?>(=|≠|≤|≥|&lt;|&gt;|⟹|⇒|⟺|⇔|\+|−)</mo>")
_FENCED = re.compile(r"<mrow><mo(?: [^>]*)?>([(\[])</mo>(.*)<mo(?: [^>]*)?>([)\]])</mo></mrow>")
# Where a line may break, from the best place to the worst. Any place outside brackets beats all inside them.
_IMPLICATION, _CLAUSE, _RELATION, _SUM, _PLACES = range(5)
_RANKS = {**dict.fromkeys("⟹⇒⟺⇔", _IMPLICATION), **dict.fromkeys("+−", _SUM)}
# A formula of so many symbols never wraps, and a bracket that holds so many may.
_SHORT, _LONG = 20, 30


def _children(markup: str) -> Iterator[str]:
    depth = start = 0
    for tag in _TAG.finditer(markup):
        depth += -1 if (text := tag[0])[1] == "/" else text[-2] != "/"
        if depth == 0:
            yield markup[start : tag.end()]
            start = tag.end()


@lru_cache(maxsize=8192)
def _symbols(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def _opened(markup: str) -> Iterator[str]:
    """The children, with those of any bracket that is too long for a line. Its size is then fixed."""
    for child in _children(markup):
        if len(_symbols(child)) > _LONG and (fenced := _FENCED.fullmatch(child)):
            height = "3em" if re.search("<msqrt><mfrac|<munderover", child) else "2.2em"
            size = f'symmetric="true" stretchy="true" minsize="{height}" maxsize="{height}"'
            yield f'<mo form="prefix" {size}>{fenced[1]}</mo>'
            yield from _opened(fenced[2])
            yield f'<mo form="postfix" {size}>{fenced[3]}</mo>'
        else:
            yield child


def _pieces(markup: str) -> list[tuple[int, str]]:
    """The formula cut wherever TeX might break it, each piece with the rank of the cut before it."""
    pieces, depth, after_operator, after_clause = [(0, "")], 0, True, False
    for child in _opened(markup):
        symbols, operator = _symbols(child), _OPERATOR.fullmatch(child)
        if operator and not after_operator:
            rank = _RANKS.get(operator[1], _RELATION)
            pieces.append((depth * _PLACES + rank, f'<mo form="infix">{operator[1]}</mo>'))
        elif after_clause or (
            child.startswith("<mtext>") and symbols.split()[:1] in (["and"], ["or"], ["for"])
        ):
            pieces.append((depth * _PLACES + _CLAUSE, child))
        else:
            pieces[-1] = (pieces[-1][0], pieces[-1][1] + child)
        depth += sum(map(symbols.count, "([{⟨")) - sum(map(symbols.count, ")]}⟩"))
        after_clause = symbols == "\xa0" or child.startswith(('<mspace width="1em"', '<mspace width="2em"'))
        if symbols:
            after_operator = child.startswith(("<mo>", "<mo ", "<mtext>")) and symbols not in ")]}⟩|!‖⌋⌉"
    return pieces


def _wrapping(pieces: list[tuple[int, str]], opening: str) -> str:
    """Browsers do not break a formula. So nest its parts in boxes, of which the outermost wraps first."""
    whole = "".join(piece for _, piece in pieces)
    if len(pieces) == 1 or len(_symbols(whole)) <= _SHORT:
        return f"{opening}{_compact(whole)}</math>"
    best = min(rank for rank, _ in pieces[1:])
    cuts = [place for place, (rank, _) in enumerate(pieces) if rank == best or not place]
    parts = (_wrapping(pieces[start:end], opening) for start, end in pairwise([*cuts, len(pieces)]))
    return f"<span class=g>{''.join(parts)}</span>"


def _compact(markup: str) -> str:
    """The same MathML in fewer bytes, as HTML allows."""
    markup = markup.replace("&ApplyFunction;", "\u2061").replace("0.1667em", ".17em")
    return "".join(_NEEDLESS_QUOTES.split(markup))


@lru_cache(maxsize=8192)
def _typeset(latex: str, display: bool) -> str | None:
    try:
        whole = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError:
        return None
    inner = whole[whole.index(">") + 1 : whole.rindex("<")]
    if re.search(r"<a[ >]| href=", inner):
        return None
    return _wrapping(_pieces(inner), "<math class=d>" if display else "<math>")


def mathml(formula: Math, display: bool = False, then: str = "") -> str:
    """The formula typeset, or its plain text if it cannot be. `then` is punctuation to follow it."""
    typeset = _typeset(formula.latex + then, display) if formula.latex else None
    return typeset or f"<code class=plain>{html.escape(formula.text or formula.latex)}</code>{then}"
