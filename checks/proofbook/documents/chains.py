"""Cuts a display into chains: sides joined by relation signs."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import takewhile

from proofbook.documents.source.tokens import Stream, Token, nesting, outermost
from proofbook.documents.tidy import LABEL, REMARK, SIGNS, WIDE_SPACE, tidy

_LAYOUTS = """equation align alignat flalign gather multline eqnarray displaymath dmath IEEEeqnarray
    split aligned alignedat gathered multlined"""
_LAYOUT = re.compile(rf"\\(begin|end)\{{({'|'.join(_LAYOUTS.split())})\}}")
_OPERATORS = ("+", "-", r"\cdot", "/", r"\pm", "*")
_BREAKS = (",", ";", ":", ".", REMARK, r"\implies", r"\forall", r"\exists")
_CONNECTIVES = (r"\land", r"\lor")
_AMBIGUOUS = (r"\wedge", r"\vee")  # also a minimum and a maximum
_ARITHMETIC = re.compile(r"(plus|minus|times|divided|multiplied|squared|cubed|mod|modulo)\b", re.IGNORECASE)
_EXCEPTION = re.compile(r"\b(unless|except|excluding|not (for|if|when)|if not)\b")
_ALTERNATIVE = re.compile(r"\bor\b(?! equivalent)|\\(lor|vee)")
_CONDITION = re.compile(r"\b(for|if|when|whenever|provided|assuming|given|on)\b|\\forall|s\.t\.")
_REASON = re.compile(r"\b(since|by|as|because|using|use|from)\b")


@dataclass(eq=False)
class Chain:
    """There is one more side than there are signs. A side may be empty."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    role: str = "claim"  # or condition, exception, reason or list: what is said beside the claims
    solving: bool = False  # it stands beside an implication sign
    alternative: bool = False  # "or" joins it to a neighbour
    labels: list[str] = field(default_factory=list)
    remarks: dict[int, str] = field(default_factory=dict)  # by the number of the sign that they are beside

    def extend(self, tokens: list[Token]) -> None:
        start = 0
        for index, token in outermost(tokens):
            if token.text in SIGNS:
                self.sides[-1] += tokens[start:index]
                start = index + 1
                # A sign may be written both at the end of a line and at the start of the next.
                if self.sides[-1] or not self.signs:
                    self.signs.append(token)
                    self.sides.append([])
        rest = tokens[start:]
        if rest and self.sides[-1] and rest[0].text == self.sides[-1][-1].text in ("+", r"\cdot"):
            rest = rest[1:]
        self.sides[-1] += rest


@dataclass
class _Piece:
    """A stretch of one row with no break in it."""

    column: int
    after: list[Token]  # the breaks before it
    tokens: list[Token] = field(default_factory=list)
    indented: bool = False

    @property
    def said(self) -> str:
        return " ".join(token.note if token.text == REMARK else token.text for token in self.after).lower()

    @property
    def has_sign(self) -> bool:
        return any(token.text in SIGNS for _, token in outermost(self.tokens))


def _without_layout(tokens: list[Token]) -> list[Token]:
    stream, result = Stream(tokens), []
    while stream:
        token = stream.take()
        layout = _LAYOUT.fullmatch(token.text)
        if not layout:
            result.append(token)
        elif layout[1] == "begin":
            if stream.peek() == "[" and stream.peek(1) in tuple("tbc") and stream.peek(2) == "]":
                stream.option()
            if layout[2] in ("alignat", "alignedat", "IEEEeqnarray"):
                stream.argument()
    body = [token for token in result if token.text not in (LABEL, ".", ",")]
    edges = [token.text for token in body if token.text.startswith((r"\begin", r"\end"))]
    if edges == [r"\begin{array}", r"\end{array}"] == [body[0].text, body[-1].text] if body else False:
        stream = Stream([token for token in result if token.text not in edges])
        stream.argument()
        return stream.pending[::-1]
    return result


def _rows(tokens: list[Token]) -> list[list[Token]]:
    """Line breaks within brackets are dropped. A bracket that is left open ends at the next aligned sign."""
    rows: list[list[Token]] = [[]]
    brackets = inner = 0
    for index, token in enumerate(tokens):
        ahead = [t.text for t in tokens[index + 1 : index + 3]]
        if token.text == r"\\" and not inner:
            if not brackets or (set(ahead) & SIGNS and "&" in ahead):
                rows.append([])
                brackets = 0
        elif token.text not in ("&", WIDE_SPACE) or not brackets or inner:
            rows[-1].append(token)
            if token.text in ("{", "}") or token.text.startswith((r"\begin", r"\end")):
                inner = max(0, inner + nesting(token))
            else:
                brackets = max(0, brackets + nesting(token))
    return rows


def _is_within_number(row: list[Token], index: int) -> bool:
    after = row[index + 1] if index + 1 < len(row) else None
    if after is None or row[index].text not in (".", ",") or not after.text.isdigit() or after.before:
        return False
    is_list = any(token.text == r"\dots" for token in row[index:])
    return row[index].text == "." or (index > 0 and row[index - 1].text.isdigit() and not is_list)


def _is_a_break(piece: _Piece, row: list[Token], index: int) -> bool:
    token = row[index]
    if token.text in (*_CONNECTIVES, *_AMBIGUOUS):
        is_apart = not piece.tokens or token.before == "," or token.text in _CONNECTIVES
        return is_apart and (not piece.tokens or piece.has_sign)
    if token.text == REMARK and piece.tokens and _ARITHMETIC.match(token.note):
        return False
    return token.text in _BREAKS and not _is_within_number(row, index)


def _pieces(row: list[Token]) -> list[_Piece]:
    pieces, ampersands = [_Piece(0, [])], 0
    top = {index for index, _ in outermost(row)}
    for index, token in enumerate(row):
        piece = pieces[-1]
        if index in top and token.text in ("&", WIDE_SPACE):
            ampersands += token.text == "&"
            piece.indented |= not piece.tokens
            if _starts_anew(piece, row[index + 1 :], token.text == "&"):
                pieces.append(_Piece(ampersands // 2, [token]))
        elif index in top and _is_a_break(piece, row, index):
            if piece.tokens:
                pieces.append(_Piece(ampersands // 2, []))
            pieces[-1].after.append(token)
        else:
            piece.column = piece.column if piece.tokens else ampersands // 2
            piece.tokens.append(token)
    return pieces


def _starts_anew(piece: _Piece, rest: list[Token], is_column: bool) -> bool:
    """Whether a column mark or a wide space parts two formulas, or only lays one out."""
    if not piece.tokens or piece.tokens[-1].text in (*SIGNS, *_OPERATORS) or not rest:
        return False
    if rest[0].text in ("&", WIDE_SPACE):
        return is_column and rest[0].text == "&" and piece.has_sign
    if rest[0].text in SIGNS or rest[0].text in ("+", r"\cdot"):
        return False
    if rest[0].text == "-":
        return piece.has_sign and any(token.text in SIGNS for _, token in outermost(rest))
    return piece.has_sign or piece.tokens[0].text in _OPERATORS or rest[0].text == "("


def _continues_side(piece: _Piece, chain: Chain, one_formula: bool) -> bool:
    """Whether the first piece of a row goes on with the side that the row before left off."""
    side, first = chain.sides[-1], piece.tokens[0].text
    if not side or side[-1].text in _OPERATORS or first in ("+", r"\cdot", "/", r"\pm"):
        return True
    if first == "-":
        return piece.indented or one_formula or not piece.has_sign or not chain.signs
    return (piece.indented or one_formula) and not piece.has_sign


def _role(piece: _Piece, beside: Chain | None) -> str:
    said = piece.said
    if _EXCEPTION.search(said):
        return "exception"
    if _CONDITION.search(said):
        return "condition"
    if beside is None:
        return "claim"
    if _REASON.search(said):
        return "reason"
    if beside.role in ("condition", "exception", "reason") and r"\implies" not in said and "then" not in said:
        return beside.role
    if _ALTERNATIVE.search(said):
        return "claim"
    signs = [token.text for _, token in outermost(piece.tokens) if token.text in SIGNS]
    is_bound = len(piece.tokens) <= 6 * len(signs) + 2 and not {"=", ":="} & set(signs)
    return "condition" if is_bound and beside.signs and r"\implies" not in said else "claim"


def _unwrapped(piece: _Piece) -> list[_Piece]:
    """A remark in brackets after a formula, such as `(x > 0)`, without them."""
    tokens = piece.tokens
    if piece.after and len(tokens) > 2 and tokens[0].text == "(" and not list(outermost(tokens)):
        inside = _pieces(tokens[1:-1])
        if any(part.has_sign or part.after for part in inside):
            inside[0].after[:0] = [*piece.after, tokens[0]._replace(text=REMARK, note="for")]
            return inside
    return [piece]


def chains_of(tokens: list[Token], keep_all: bool = False) -> list[Chain]:
    """A chain whose first side is empty goes on from the last display. `keep_all` keeps bare terms."""
    one_formula = any(token.text in (r"\begin{multline}", r"\begin{multlined}") for token in tokens)
    chains: list[Chain] = []
    columns: dict[int, Chain] = {}
    labels: list[str] = []
    implied = closed = False
    for row in _rows(_without_layout(tidy(tokens))):
        labels += [token.note for token in row if token.text == LABEL]
        beside: Chain | None = None
        touched: list[Chain] = []
        for piece in [p for whole in _pieces([t for t in row if t.text != LABEL]) for p in _unwrapped(whole)]:
            breaks = [token.text for token in piece.after]
            if r"\implies" in breaks:
                implied = True
                for chain in chains[-1:]:
                    chain.solving = True
            for chain in touched[-1:]:
                said = " ".join(token.note for token in piece.after if token.text == REMARK)
                number = len(chain.signs) - 1
                chain.remarks[number] = f"{chain.remarks.get(number, '')} {said}".strip()
            if not piece.tokens:
                closed = closed or bool({",", ".", ";"} & set(breaks))
                continue
            earlier = columns.get(piece.column) or (columns.get(0) if beside is None else None)
            goes_on = piece.tokens[0].text in SIGNS and not implied
            if earlier and (
                goes_on
                or (not (beside or closed or implied) and _continues_side(piece, earlier, one_formula))
            ):
                chain = earlier
                if beside is None and REMARK in breaks and not goes_on:
                    chain.sides[-1] += piece.after
            else:
                chain = Chain(role=_role(piece, beside), solving=implied)
                chains.append(chain)
                if _ALTERNATIVE.search(piece.said) and piece.has_sign:
                    for joined in takewhile(lambda old: old.role == chains[-1].role, reversed(chains)):
                        joined.alternative = True
                _note_neighbour(piece, beside, chain)
                if chain.role == "claim" and (beside is None or piece.has_sign):
                    columns[piece.column] = chain
            chain.extend(piece.tokens)
            touched += [chain] * (chain.role == "claim" and bool(chain.signs))
            beside, implied, closed = chain, False, False
        for chain in touched:
            chain.labels += labels
        # A label before the first row names the whole display.
        labels = (
            labels if len(row) and row[0].text == LABEL or not touched or _is_numbered_once(tokens) else []
        )
    return [chain for chain in chains if chain.signs or keep_all]


def _is_numbered_once(tokens: list[Token]) -> bool:
    return sum(token.text == LABEL for token in tokens) == 1


def _note_neighbour(piece: _Piece, beside: Chain | None, chain: Chain) -> None:
    """What follows a formula on its row may show that it was cut in the wrong place."""
    if beside is None or not beside.signs:
        return
    breaks = [token.text for token in piece.after]
    if breaks == [","] and not piece.has_sign and len(beside.signs) == 1 and len(beside.sides[1]) < 8:
        beside.role = "list"
    elif beside.role == "claim" and (not beside.sides[-1] or beside.sides[-1][-1].text in _OPERATORS):
        beside.sides[-1] += piece.after
    elif not piece.has_sign and chain.role == beside.role == "claim" and "," not in breaks:
        # Words or a wide space in the middle of a side: the parser will say so.
        is_inside = piece.tokens[0].text in _OPERATORS or breaks in ([WIDE_SPACE], [":"], ["."])
        beside.sides[-1] += [*piece.after, *piece.tokens] if is_inside else []
