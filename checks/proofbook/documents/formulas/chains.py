"""Cuts a display into chains: sides joined by relation signs."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import takewhile

from proofbook.documents import lexicon
from proofbook.documents.formulas.cursor import enclosed, has_sign
from proofbook.documents.formulas.symbols import is_letter
from proofbook.documents.formulas.tidy import LABEL, REMARK, SIGNS, WIDE_SPACE, tidy
from proofbook.documents.source.tokens import DISPLAYS, SourceToken, Stream, nesting, outermost, spell, split

LAYOUT = re.compile(rf"\\(begin|end)\{{({'|'.join(DISPLAYS)}|split|aligned|alignedat|gathered|multlined)\}}")
_WITH_ARGUMENT = ("alignat", "xalignat", "alignedat", "IEEEeqnarray", "empheq", "numcases")
_OPERATORS = ("+", "-", r"\cdot", "/", r"\pm", "*")
_BREAKS = (",", ";", ":", ".", REMARK, r"\implies", r"\forall", r"\exists")
_NOT_ONE_WAY = re.compile(r"\\(iff|impliedby|therefore|leftrightarrow|L(ongl)?eft)")
_CONNECTIVES = (r"\land", r"\lor")
_AMBIGUOUS = (r"\wedge", r"\vee")  # also a minimum and a maximum
_WORDS = {r"\forall": "for all", r"\exists": "exists", r"\lor": "or", r"\vee": "or", r"\implies": "then"}


@dataclass(eq=False)
class Chain:
    """There is one more side than there are signs. A side may be empty."""

    sides: list[list[SourceToken]] = field(default_factory=lambda: [[]])
    signs: list[SourceToken] = field(default_factory=list)
    role: str = "claim"  # or condition, exception or reason: what is said beside the claims
    said: list[str] = field(default_factory=list)  # the stems of the words before it, and "," for a comma
    subjects: list[list[SourceToken]] = field(default_factory=list)  # the a of `a, b > 0`
    solving: bool = False  # it stands beside an implication sign
    alternative: bool = False  # "or" joins it to a neighbour
    labels: list[str] = field(default_factory=list)
    remarks: dict[int, str] = field(default_factory=dict)  # by the number of the sign that they are beside

    def extend(self, tokens: list[SourceToken]) -> None:
        """Go on with more of a row."""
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
    after: list[SourceToken]  # the breaks before it
    tokens: list[SourceToken] = field(default_factory=list)
    indented: bool = False  # a wide space or a column mark comes before it

    @property
    def said(self) -> list[str]:
        texts = [token.note if token.text == REMARK else _WORDS.get(token.text, "") for token in self.after]
        return lexicon.stems_in(" ".join(texts)) + [token.text for token in self.after if token.text == ","]

    @property
    def has_sign(self) -> bool:
        return has_sign(self.tokens)

    @property
    def is_bound(self) -> bool:
        """Whether it is as short as a range, such as `0 < x < 1` or `i = 1`, and defines nothing."""
        signs = [token.text for _, token in outermost(self.tokens) if token.text in SIGNS]
        first, *others = [{t.text for t in side if is_letter(t.text)} for side in split(self.tokens, *SIGNS)]
        if len(others) == 1 and len(first) == 1 and first == others[0] and "_" not in spell(self.tokens):
            return False  # It compares a symbol with itself.
        return (r"\in" in signs or len(self.tokens) <= 6 * len(signs) + 2) and not {"=", ":="} & set(signs)


def _without_layout(tokens: list[SourceToken]) -> list[SourceToken]:
    stream, result = Stream(tokens), []
    while stream:
        token = stream.take()
        layout = LAYOUT.fullmatch(token.text)
        if not layout:
            result.append(token)
        elif layout[1] == "begin":
            if stream.peek() == "[" and stream.peek(1) in tuple("tbc") and stream.peek(2) == "]":
                stream.option()
            if layout[2] in _WITH_ARGUMENT:
                stream.option()
                stream.argument()
    return _unframed(result)


def _unframed(tokens: list[SourceToken]) -> list[SourceToken]:
    """Without a brace, an array or a pair of brackets round whole relations."""
    labels = [token for token in tokens if token.text == LABEL]
    body = [token for token in tokens if token.text != LABEL]
    while body and body[-1].text in (".", ",", ";", r"\\"):
        body.pop()
    if body and body[0].text == r"\{" and sum(map(nesting, body)) > 0:
        return _unframed([*labels, *body[1:]])
    if body and body[-1].text == r"\}" and sum(map(nesting, body)) < 0:
        return _unframed([*labels, *body[:-1]])
    inside = enclosed(body, "{", "(", "[", r"\{", r"\begin{array}", r"\begin{cases}", r"\begin{matrix}")
    if inside and body[0].text == r"\begin{array}":
        stream = Stream(inside)
        stream.argument()
        inside = stream.pending[::-1]
    is_set = bool(inside) and body[0].text == r"\{" and len(split(inside or [], ":", r"\mid", "|")) > 1
    if inside and not is_set and (has_sign(inside) or has_sign(inside := _unframed(inside))):
        return _unframed([*labels, *inside])
    return tokens


def _without_grouping(tokens: list[SourceToken]) -> list[SourceToken]:
    """Braces round a relation sign print nothing, unless they hold a script or a command's argument."""
    opened: list[int] = []
    dropped, signed = set[int](), set[int]()
    for place, token in enumerate(tokens):
        if nesting(token) > 0:
            opened.append(place)
        elif token.text in SIGNS:
            signed.update(opened[-1:])
        elif nesting(token) < 0 and opened:
            start = opened.pop()
            before = tokens[start - 1].text if start else "+"
            is_argument = before in ("^", "_", "}", "]") or (
                before[1:].isalpha() and before not in (*SIGNS, LABEL, WIDE_SPACE)
            )
            if start in signed and tokens[start].text == "{" and not is_argument:
                dropped |= {start, place}
                signed.update(opened[-1:])
    return [token for place, token in enumerate(tokens) if place not in dropped]


def _with_quantifiers_apart(row: list[SourceToken]) -> list[SourceToken]:
    """`(\\forall x > 0) f` and `\\forall x > 0 \\; f` as `\\forall x > 0, f`."""
    start = next((place for place, token in enumerate(row) if token.text != "&"), 0)
    texts = [token.text for token in row[start : start + 2]]
    if texts in (["(", r"\forall"], ["(", r"\exists"]):
        end = next((n for n in range(start + 1, len(row)) if not sum(map(nesting, row[start : n + 1]))), 0)
        if end:
            return [*row[start + 1 : end], row[end].becomes(","), *_with_quantifiers_apart(row[end + 1 :])]
    if texts[:1] in ([r"\forall"], [r"\exists"]):
        for place, token in enumerate(row[start + 2 :], start + 2):
            if token.text in _BREAKS:
                break
            is_apart = token.before == "," or token.text == WIDE_SPACE
            if (
                is_apart
                and not {token.text, row[place - 1].text} & SIGNS
                and not sum(map(nesting, row[:place]))
            ):
                return [*row[:place], token.becomes(","), *row[place:]]
    return row


def _rows(tokens: list[SourceToken]) -> list[list[SourceToken]]:
    """Line breaks within brackets are dropped. A bracket that is left open ends at the next aligned sign."""
    rows: list[list[SourceToken]] = [[]]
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


def _is_within_number(row: list[SourceToken], index: int) -> bool:
    after = row[index + 1] if index + 1 < len(row) else None
    if after is None or row[index].text not in (".", ",") or not after.text.isdigit() or after.before:
        return False
    is_list = any(token.text == r"\dots" for token in row[index:])
    return row[index].text == "." or (index > 0 and row[index - 1].text.isdigit() and not is_list)


def _goes_on_in_words(row: list[SourceToken], index: int) -> bool:
    """Unknown words that follow a side with no gap are part of it, as in `x minus one`."""
    first = [*lexicon.stems_in(row[index].note), "."][0]
    is_apart = (
        row[index].before == "," or row[index - 1].text in ("&", WIDE_SPACE) or row[index].note[:1] in "(["
    )
    return not (is_apart or lexicon.is_known(first))


def _is_a_break(piece: _Piece, row: list[SourceToken], index: int) -> bool:
    token = row[index]
    if token.text in (*_CONNECTIVES, *_AMBIGUOUS):
        is_apart = not piece.tokens or token.before == "," or token.text in _CONNECTIVES
        return is_apart and (not piece.tokens or piece.has_sign)
    if token.text == REMARK and piece.tokens and _goes_on_in_words(row, index):
        return False
    return token.text in _BREAKS and not _is_within_number(row, index)


def _pieces(row: list[SourceToken]) -> list[_Piece]:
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


def _starts_anew(piece: _Piece, rest: list[SourceToken], is_column: bool) -> bool:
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


def _role(piece: _Piece, beside: Chain | None, is_last: bool, is_claimed: bool) -> str:
    said = set(piece.said)
    if said & lexicon.EXCEPTING or ("not" in said and said & lexicon.CONDITIONS):
        return "exception"
    if said & (lexicon.CONDITIONS | lexicon.SOME | {"on", "assume"}) and "then" not in said:
        return "condition"
    if beside is None or "then" in said:
        return "claim"
    if said - {",", ".", "and", "or"} and is_claimed:
        return "claim" if piece.has_sign and said & lexicon.CONCLUDING - lexicon.QUALIFYING else "reason"
    if beside.role != "claim":
        is_range = not is_last and (piece.is_bound or len(piece.tokens) < 4)
        is_set_apart = any(token.text == "," for token in piece.after) and piece.indented
        is_next = is_set_apart and piece.has_sign and not piece.is_bound and not beside.signs
        return beside.role if (is_claimed and not is_next) or is_range else "claim"
    is_range = piece.is_bound and bool(beside.signs) and said.isdisjoint(("or", "and"))
    return (
        "condition"
        if is_range
        and not _Piece(0, [], _tokens_of(beside)).is_bound
        or is_range
        and len(_tokens_of(beside)) > len(piece.tokens)
        else "claim"
    )


def _tokens_of(chain: Chain) -> list[SourceToken]:
    return [
        *chain.sides[0],
        *[t for sign, side in zip(chain.signs, chain.sides[1:], strict=True) for t in (sign, *side)],
    ]


def _unwrapped(piece: _Piece) -> list[_Piece]:
    """A remark in brackets after a formula, such as `(x > 0)`, without them."""
    tokens = piece.tokens
    if piece.after and len(tokens) > 2 and tokens[0].text == "(" and not list(outermost(tokens)):
        inside = _pieces(tokens[1:-1])
        if any(part.has_sign or part.after for part in inside):
            inside[0].after[:0] = [*piece.after, tokens[0]._replace(text=REMARK, note="for")]
            return inside
    return [piece]


def chains_of(tokens: list[SourceToken]) -> list[Chain]:
    """A chain whose first side is empty goes on from the last display. One with no sign is a bare term."""
    cutter = _Cutter(tokens)
    for row in _rows(_without_layout(_without_grouping(tidy(tokens)))):
        cutter.row(row)
    # Several rows of the form "A implies B" are cases, and no A is claimed.
    is_one_way = not any(_NOT_ONE_WAY.match(token.text) for token in tokens)
    for chain in cutter.antecedents if len(cutter.antecedents) > 1 and is_one_way else ():
        chain.role, chain.said, chain.solving = "condition", ["if"], False
    return _with_lists(cutter.chains)


class _Cutter:
    """Gives each piece of each row to a chain, old or new."""

    def __init__(self, tokens: list[SourceToken]) -> None:
        self.one_formula = any(token.text in (r"\begin{multline}", r"\begin{multlined}") for token in tokens)
        self.is_numbered_once = sum(token.text == LABEL for token in tokens) == 1
        self.chains: list[Chain] = []
        self.columns: dict[int, Chain] = {}
        self.antecedents: list[Chain] = []
        self.labels: list[str] = []
        self.implied = self.closed = False

    def row(self, row: list[SourceToken]) -> None:
        self.labels += [token.note for token in row if token.text == LABEL]
        body = _with_quantifiers_apart([token for token in row if token.text != LABEL])
        pieces = [piece for whole in _pieces(body) for piece in _unwrapped(whole)]
        last = next((piece for piece in reversed(pieces) if piece.has_sign), None)
        beside: Chain | None = None
        touched: list[Chain] = []
        for piece in pieces:
            self._note_breaks(piece, touched)
            if piece.tokens:
                beside = self._chain_for(piece, beside, piece is last, bool(touched))
                beside.extend(piece.tokens)
                if beside.role == "claim" and beside.signs:
                    touched.append(beside)
                self.implied = self.closed = False
        for chain in touched:
            chain.labels += self.labels
        # A label before the first row names the whole display.
        if touched and row[0].text != LABEL and not self.is_numbered_once:
            self.labels = []

    def _note_breaks(self, piece: _Piece, touched: list[Chain]) -> None:
        breaks = {token.text for token in piece.after}
        if r"\implies" in breaks:
            self.implied = True
            self.antecedents += [x for x in touched[-1:] if not x.solving and len(x.signs) == 1]
            for chain in self.chains[-1:]:
                chain.solving = True
        for chain in touched[-1:]:
            said = " ".join(token.note for token in piece.after if token.text == REMARK)
            number = len(chain.signs) - 1
            chain.remarks[number] = f"{chain.remarks.get(number, '')} {said}".strip()
        if not piece.tokens:
            self.closed = self.closed or bool({",", ".", ";"} & breaks)

    def _chain_for(self, piece: _Piece, beside: Chain | None, is_last: bool, is_claimed: bool) -> Chain:
        earlier = self.columns.get(piece.column) or (self.columns.get(0) if beside is None else None)
        if piece.tokens[0].text in SIGNS and not self.implied:
            # A first side on a row of its own may stand in any column, as after the && of an eqnarray.
            waiting = [x for x in self.chains[-1:] if x in self.columns.values() and not x.signs]
            if waiting and beside is None:
                earlier = self.columns[piece.column] = waiting[0]
            if earlier:
                return earlier
        if (
            earlier
            and not (beside or (self.closed and piece.tokens[0].text != "+") or self.implied)
            and _continues_side(piece, earlier, self.one_formula)
        ):
            if any(token.text in (REMARK, r"\forall") for token in piece.after) and earlier.sides[-1]:
                beside, is_claimed = earlier, True
            else:
                earlier.sides[-1] += [token for token in piece.after if token.text == REMARK]
                return earlier
        chain = Chain(role=_role(piece, beside, is_last, is_claimed), said=piece.said, solving=self.implied)
        self.chains.append(chain)
        if "or" in chain.said and "equivalently" not in chain.said and piece.has_sign:
            for joined in takewhile(lambda old: old.role == chain.role, reversed(self.chains)):
                joined.alternative = True
        _note_neighbour(piece, beside, chain)
        if chain.role == "claim" and (not is_claimed or piece.has_sign):
            self.columns[piece.column] = chain
        return chain


def _note_neighbour(piece: _Piece, beside: Chain | None, chain: Chain) -> None:
    """What follows a formula on its row may show that it was cut in the wrong place."""
    if beside is None:
        return
    breaks = [token.text for token in piece.after]
    if not beside.signs:
        # Words or a colon in the middle of a first side: the parser will say so.
        if (
            beside.role == chain.role == "claim"
            and piece.has_sign
            and "," not in breaks
            and r"\implies" not in breaks
            and REMARK in breaks
        ):
            chain.sides[0] += [*beside.sides[0], *piece.after]
    elif beside.role == "claim" and (not beside.sides[-1] or beside.sides[-1][-1].text in _OPERATORS):
        beside.sides[-1] += piece.after
    elif not piece.has_sign and beside.role == "claim" and chain.role != "condition" and "," not in breaks:
        is_number = re.fullmatch(r"\(\w{1,3}(\.\w+)?\)|\(\*+\)", spell(piece.tokens))
        if not is_number and (piece.tokens[0].text in _OPERATORS or breaks in ([WIDE_SPACE], [":"], ["."])):
            beside.sides[-1] += [*piece.after, *piece.tokens]


def _with_lists(chains: list[Chain]) -> list[Chain]:
    """Join what commas had parted: the list in `i = 1, ..., n`, and the subjects of `a, b > 0`."""
    found: list[Chain] = []
    run: list[Chain] = []
    for chain in [*chains, Chain()]:
        if not chain.signs and (chain.said == [","] or (not run and chain.sides[0])):
            run.append(chain)
            continue
        last = found[-1] if found and run and run[0].said == [","] else None
        if last and [sign.text for sign in last.signs] == ["="]:
            dots = [place for place, item in enumerate(run) if spell(item.sides[0]) == r"\dots"]
            count = (
                dots[0] + 2
                if dots
                else len(list(takewhile(lambda item: spell(item.sides[0]).isdigit(), run)))
            )
            for item in run[:count]:
                last.sides[-1] += [item.sides[0][0].becomes(","), *item.sides[0]]
            if count and len(found) > 1 and len(last.sides[0]) == 1:
                last.role = "condition"
            run = run[count:]
        if (
            run
            and chain.signs
            and chain.said == [","]
            and all(len(item.sides[0]) <= 2 * len(chain.sides[0]) + 6 for item in run)
            and _is_short(chain, run)
        ):
            chain.subjects, chain.said, chain.role = (
                [item.sides[0] for item in run],
                run[0].said,
                run[0].role if chain.role == "claim" or run[0].role != "claim" else chain.role,
            )
            run = []
        found += run
        run = [] if chain.signs or not chain.sides[0] else [chain]
        if chain.signs:
            found.append(chain)
    return found


def _is_short(chain: Chain, run: list[Chain]) -> bool:
    """After `\\forall x,` comes either more of its list or the claim itself."""
    return run[0].role == "claim" or chain.role != "claim"
