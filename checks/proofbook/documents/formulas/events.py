"""The parser's rules for events, probabilities, indicators and means."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import takewhile

from proofbook.documents.formulas.cursor import FormulaCursor, enclosed, has_sign
from proofbook.documents.formulas.nodes import (
    NO_LAW,
    ZERO,
    Node,
    head_of,
    indices,
    key_of,
    letter,
    node,
    operation,
    plain_name,
    symbol,
    symbols,
)
from proofbook.documents.formulas.ranges import bound_over, from_one, integers_in, range_of, unspelled
from proofbook.documents.formulas.symbols import opaque, script, symbols_in
from proofbook.documents.formulas.tidy import REMARK, SIGNS, STEP_SIGNS, WIDE_SPACE
from proofbook.documents.source.tokens import BRACKETS, SourceToken, Stream, Unread, outermost, spell, split
from proofbook.language.latex_names import LETTERS

_AVERAGES = {
    **dict.fromkeys(("Ebb", "E@", "Ebm", "E"), "expect"),
    **dict.fromkeys(("Var@", "var@", "Vbb", "Varbb"), "variance"),
    **dict.fromkeys(("Cov@", "cov@"), "covariance"),
    **dict.fromkeys(("Pbb", "Pr@", "P@", "Prob@", "Pbm", "P"), "probability"),
}
_INDICATORS = ("onebb", "Ibb", "onebm", "I", "Ibm", "chi", "Ind@", "ind@")
_ALSO_LETTERS = ("E", "Ebm", "P", "Pbm", "I", "Ibm", "onebm", "chi")
_NEXT_AVERAGE = re.compile(r"\{?\\(Pr|math(bb|rm)\{? ?(\\mathbb\{?)?(E|P|Var|Cov)\b)")
_EVENT_LETTERS = re.compile(r"((\\(bar|mathcal) ?)?\{?[A-F]\}?(_\w|_\{[^{}]*\})?(\^\{?c\}?)?(\||\\mid ?|$))+")
_ON_EVENTS = (r"\cup", r"\cap", r"\neg", r"\lnot")
_JOINTS = {"or": (r"\lor", r"\cup", r"\vee"), "and": (",", r"\land", r"\cap", r"\wedge")}


def _joined(tokens: list[SourceToken], op: str) -> list[list[SourceToken]]:
    """The parts between the word "or" and its signs, or those of "and"."""
    marked = [t.becomes(_JOINTS[op][0]) if t.text == REMARK and t.note.lower() == op else t for t in tokens]
    pieces = split(marked, *_JOINTS[op][:-1])
    finer = split(marked, *_JOINTS[op])
    is_event = [has_sign(enclosed(piece, *BRACKETS) or piece) for piece in finer]
    if all(is_event):
        return finer
    # In `X in A cup B` and `X, Y > 0` the sign does not join events. In `X > 0, A` it does.
    listed = takewhile(lambda piece: _EVENT_LETTERS.fullmatch(spell(piece)), split(tokens, ",")[:0:-1])
    signed = pieces[: len(pieces) - len([*listed])] if op == "and" else pieces
    is_one = has_sign(tokens) and not all(has_sign(enclosed(p, *BRACKETS) or p) for p in signed)
    return [tokens] if is_one else pieces


def event(cursor: FormulaCursor, tokens: list[SourceToken]) -> Node:
    """A statement. What is not understood of it is an event of which nothing is known."""
    if not tokens:
        raise Unread("an event is missing")
    if (inside := enclosed(tokens, "{", *BRACKETS)) is not None:
        return event(cursor, inside)
    try:
        return _event(cursor, tokens)
    except Unread as error:
        if "ambiguous" in str(error):
            raise
        return node("event", opaque(spell(tokens), tokens))


def _event(cursor: FormulaCursor, tokens: list[SourceToken]) -> Node:
    if tokens[0].text in (r"\cup", r"\cap") and spell(tokens[1:2]) == "_":
        tokens = [tokens[0].becomes(r"\big" + tokens[0].text[1:]), *tokens[1:]]
    first, rest = tokens[0].text, Stream(tokens[1:])
    if first in (r"\exists", r"\forall"):
        scope, *body = split(tokens[1:], ":")
        if len(body) != 1:
            raise Unread("a quantifier needs a colon")
        return _quantified(cursor, first == r"\exists", scope, [], body[0])
    for op in _JOINTS:
        if len(pieces := _joined(tokens, op)) > 1:
            return node(op, *[event(cursor, piece) for piece in pieces])
    if first in (r"\bigcup", r"\bigcap") and rest.accept("_"):
        lower = script(rest)
        upper = script(rest) if rest.accept("^") else []
        return _quantified(cursor, first == r"\bigcup", lower, upper, rest.pending[::-1])
    if first in (r"\neg", r"\lnot"):
        return node("not", event(cursor, tokens[1:]))
    if has_sign(tokens):
        return _comparisons(cursor, tokens)
    found = cursor.part(tokens)
    if found.op == "pow" and found.args[1] == symbol("c") and found.args[0].op == "sym":
        return node("not", node("event", found.args[0]))
    if found.op == "sym" and re.fullmatch("[A-Z](cal)?bar", found.text):
        cursor.usage.ambiguities.append("a bar over an event means its complement")
        return node("not", node("event", found._replace(text=found.text.removesuffix("bar"))))
    if found.op not in ("sym", "call"):
        raise Unread("it is no event")
    cursor.usage.events.add(key_of(head_of(found)))
    return node("event", found)


def _quantified(
    cursor: FormulaCursor,
    some: bool,
    lower: list[SourceToken],
    upper: list[SourceToken],
    body: list[SourceToken],
) -> Node:
    counted = lower if upper else from_one(cursor, lower)
    over = range_of(cursor, counted, upper, "a quantifier")
    is_whole = upper or len(split(lower, *SIGNS)) == 2 or all(x.text in "ijklmn" for x in over.variables)
    found = event(cursor, body)
    if over.limits is None or over.limits[1].op == "oo" or not is_whole:
        over = over if over.listed else unspelled(cursor, lower, upper, "a quantifier")
        extreme = bound_over(over, "max" if some else "min", node("indicator", found))
        return Node("rel", (extreme, ZERO), "gt")
    for variable in reversed(over.variables):
        found = node("some" if some else "every", variable, found, *over.limits)
    return found


def _comparisons(cursor: FormulaCursor, tokens: list[SourceToken]) -> Node:
    signs = [token.text for _, token in outermost(tokens) if token.text in SIGNS]
    pieces = split(tokens, *SIGNS)
    if signs in ([r"\in"], [r"\notin"]):
        found = _membership(cursor, cursor.part(pieces[0]), pieces[1])
        return found if signs == [r"\in"] else node("not", found)
    if not set(signs) <= set(STEP_SIGNS):
        raise Unread("it is no comparison")
    sides = list(map(cursor.part, pieces))
    links = [
        Node("rel", pair, STEP_SIGNS[sign])
        for sign, pair in zip(signs, zip(sides, sides[1:], strict=False), strict=True)
    ]
    return node("and", *links) if len(links) > 1 else links[0]


def _membership(cursor: FormulaCursor, member: Node, tokens: list[SourceToken]) -> Node:
    """Of a set that is not spelled out, all that is known is that it is the same set each time."""
    try:
        return node("and", *within(cursor, member, tokens))
    except Unread:
        return node("event", operation("in", member, opaque(spell(tokens), tokens)))


def within(cursor: FormulaCursor, member: Node, tokens: list[SourceToken]) -> list[Node]:
    """The comparisons which say that a number lies in an interval, or among some listed values."""
    ends = split(tokens[1:-1], ",")
    if enclosed(tokens, r"\{") and not integers_in(cursor, tokens):
        return [node("or", *[Node("rel", (member, cursor.part(end)), "eq") for end in ends])]
    if len(ends) != 2 or enclosed(tokens, "(", "[") is None:
        raise Unread(f"the set {spell(tokens)} is not read; write its bounds as inequalities")
    ops = "gt" if tokens[0].text == "(" else "ge", "lt" if tokens[-1].text == ")" else "le"
    finite = [(op, end) for op, end in zip(ops, ends, strict=True) if spell(end).lstrip("+-") != r"\infty"]
    return [Node("rel", (member, cursor.part(end)), op) for op, end in finite]


def law_of(cursor: FormulaCursor, mark: str, lower: list[SourceToken], upper: list[SourceToken]) -> Node:
    """Its first part holds the symbols that are drawn, and its second all the letters that it mentions."""
    if not (mark or lower or upper):
        return NO_LAW
    drawn: list[Node] = []
    pieces = split(lower, r"\sim")
    for piece in pieces[:-1]:
        drawn += _lone_symbols(cursor, split(piece, ",")[1:] if piece is not pieces[0] else [piece])
    if len(pieces) == 1:
        with suppress(Unread):
            if (density := cursor.index(lower)).op == "call":
                count = [*density.text.split(), "|"].index("|") if ";" not in density.text else 0
                drawn += [x for x in density.args[1 : count + 2] if x.op == "sym"]
    if not (drawn or mark or upper) and len(pieces) == 1:
        with suppress(Unread):
            if (name := cursor.index(lower)).op == "sym":
                return law_named(name)
    text = mark + spell(lower) + (f"^{spell(upper)}" if upper else "")
    return node("law", node("drawn", *drawn), Node("label", symbols_in(lower + upper), text))


def law_named(name: Node) -> Node:
    """The distribution that one symbol names. A Greek parameter is the same whether or not it is bold."""
    name = name._replace(text=letter(name)) if letter(name) in LETTERS else name
    letters = dict.fromkeys((name._replace(args=()), *symbols(*indices(name))))
    return node("law", node("drawn"), Node("label", tuple(letters), plain_name(name)))


def _lone_symbols(cursor: FormulaCursor, pieces: list[list[SourceToken]]) -> list[Node]:
    found = []
    for piece in pieces:
        for part in split(enclosed(piece, "(") or piece, ",", r"\dots"):
            with suppress(Unread):
                found.append(cursor.index(part))
    return [x for x in found if x.op == "sym"]


def _conditioned(tokens: list[SourceToken]) -> tuple[list[SourceToken], list[SourceToken]]:
    """What stands before and after the bar. A bar that opens an absolute value follows no operand."""
    top = dict(outermost(tokens))
    bars = [place for place, token in top.items() if token.text == "|"]
    cuts = [place for place, token in top.items() if token.text == r"\mid"]
    if not cuts and len(bars) % 2:
        for place in bars[::2]:
            before = tokens[place - 1].text if place else "+"
            if before not in ("+", "-", ",", r"\cdot", *SIGNS) and (
                place == bars[-1] or before == "|" or _parts(tokens, place)
            ):
                cuts = [place]
                break
    return (tokens[: cuts[0]], tokens[cuts[0] + 1 :]) if cuts else (tokens, [])


def _parts(tokens: list[SourceToken], place: int) -> bool:
    return tokens[place + 1].text == "|" or has_sign(tokens[:place]) and not tokens[place - 1].text.isdigit()


def _conditions(cursor: FormulaCursor, tokens: list[SourceToken]) -> list[Node]:
    if not tokens:
        return []
    if has_sign(enclosed(tokens, *BRACKETS) or tokens) or any(t.text in _ON_EVENTS for t in tokens):
        return [event(cursor, tokens)]
    if any(token.text == r"\dots" for token in tokens):
        return [_history(cursor, tokens)]
    found = [cursor.argument(piece) for piece in split(tokens, ",")]
    is_opposite = found[0].op == "pow" and found[0].args[1] == symbol("c")
    is_named = len(found) == 1 and found[0].op == "sym"
    is_event = is_named and key_of(found[0]).removesuffix("bar") in cursor.usage.events
    return [event(cursor, tokens)] if is_opposite or is_event else found


def _history(cursor: FormulaCursor, tokens: list[SourceToken]) -> Node:
    """X_1, ..., X_n as the first term and the last."""
    pieces = split(tokens, ",")
    if len(pieces) == 3 and spell(pieces[1]) == r"\dots":
        first, last = cursor.argument(pieces[0]), cursor.argument(pieces[2])
        is_family = first.op == last.op == "sym" and key_of(first) == key_of(last)
        if is_family and first.args == (node("lower", Node("num", (), "1")),) and len(last.args[0].args) == 1:
            return node("history", last)
    return opaque(spell(tokens), tokens)


def _opens(cursor: FormulaCursor) -> str:
    """The bracket that comes next, once any braces round it are gone."""
    if cursor.stream.peek() == "{" and cursor.stream.peek(1) in BRACKETS:
        cursor.stream.push(cursor.stream.argument())
    return cursor.stream.peek() if cursor.stream.peek() in BRACKETS else ""


def of_chance(cursor: FormulaCursor, stem: Node) -> Node | None:
    """The mean, probability or indicator that starts with this letter. Otherwise nothing is taken."""
    name = stem.text[:3] if stem.text[:3] in ("Ebb", "Pbb") else stem.text
    if stem.args or name not in (*_AVERAGES, *_INDICATORS):
        return None
    before = list(cursor.stream.pending)
    primed = "'" if name not in _ALSO_LETTERS and cursor.stream.accept("'") else ""
    lower, upper = cursor.scripts()
    opener = _opens(cursor)
    inside = cursor.ahead() if opener else []
    if name in _INDICATORS:
        found = _indicator(cursor, name, lower, inside) if not (upper or primed) else None
    elif name in _ALSO_LETTERS and not _is_operator(cursor, name, opener, inside):
        found = None
    else:
        squared = spell(upper) == "2"
        found = _average(
            cursor,
            _AVERAGES[name],
            law_of(cursor, stem.text[len(name) :] + primed, lower, [] if squared else upper),
        )
        if found and squared:
            found = node("pow", found, Node("num", (), "2"))
    if found is None:
        cursor.stream.pending = before
    return found


def whole_space(measure: Node) -> Node:
    """The measure of everything."""
    return node("abs", Node("call", (measure, Node("opaque", (), r"\Omega"))))


def of_measure(cursor: FormulaCursor, measure: Node) -> Node | None:
    """m(A), m{f > 0} and m[f], as the total mass times a probability or an expectation."""
    opener = _opens(cursor) if measure.text in cursor.usage.measures and not measure.args else ""
    inside = cursor.ahead() if opener else []
    is_a_set = bool(inside) and (has_sign(inside) or inside[0].text.isupper() or inside[0].text == r"\{")
    if not inside or (opener != "[" and not is_a_set) or _conditioned(inside)[1]:
        return None
    cursor.usage.ambiguities.append(f"{measure.text} is a finite measure")
    law = node("law", node("drawn"), Node("label", (), measure.text))
    if opener == "[" and not has_sign(inside):
        return node("mul", whole_space(measure), node("expect", law, cursor.argument(cursor.bracketed())))
    return node("mul", whole_space(measure), node("probability", law, event(cursor, cursor.bracketed())))


def _is_operator(cursor: FormulaCursor, name: str, opener: str, inside: list[SourceToken]) -> bool:
    if name in cursor.usage.functions | cursor.usage.values:
        return False
    if name[0] == "P":
        is_a_complement = _EVENT_LETTERS.fullmatch(spell(inside)) and "^" in spell(inside)
        if is_a_complement or any(token.text in (*_ON_EVENTS, r"\bigcup", r"\bigcap") for token in inside):
            cursor.usage.events.add(name)
            return True
        # Once P has taken a union, or A was an event, P(A) is no density.
        is_known = not cursor.usage.events.isdisjoint((name, spell(inside)))
        is_lettered = is_known and bool(_EVENT_LETTERS.fullmatch(spell(inside)))
        return is_lettered or any(token.text in SIGNS for token in inside)
    return opener in ("[", r"\{") or (opener == "(" and name not in cursor.usage.bare)


def _indicator(
    cursor: FormulaCursor, name: str, lower: list[SourceToken], inside: list[SourceToken]
) -> Node | None:
    said = lower or inside
    if not said or (name in _ALSO_LETTERS and not has_sign(enclosed(said, *BRACKETS) or said)):
        return None
    if not lower:
        return node("indicator", event(cursor, cursor.bracketed()))
    if inside and cursor.is_single(inside) and not has_sign(enclosed(lower, *BRACKETS) or lower):
        member = cursor.part(cursor.bracketed())
        return node("indicator", _membership(cursor, member, lower))
    return node("indicator", event(cursor, lower))


def _average(cursor: FormulaCursor, op: str, law: Node) -> Node | None:
    opener = _opens(cursor)
    if op == "expect":
        cursor.usage.after_means.add(opener)
    if not opener:
        if op != "expect" or not cursor.stream or cursor.at_end_of_factors():
            return None
        return node(op, law, _bare_operand(cursor))
    if op == "expect" and opener == "(" and _squares_inside(cursor):
        return node(op, law, cursor.factor())
    inside, given = _conditioned(cursor.bracketed())
    is_a_sum = bool(split(inside[1:], "+", "-")[1:])
    if (
        op == "expect"
        and opener != "("
        and is_a_sum
        and re.match(r"\^\{?\d", spell(cursor.stream.pending[:-4:-1]))
    ):
        cursor.usage.ambiguities.append(f"the power on E[{spell(inside)}] is outside the mean")
    conditions = _conditions(cursor, given)
    if op == "probability":
        events = [node("event", x) if x.op == "sym" and not has_sign(inside) else x for x in conditions]
        return node(op, law, event(cursor, inside), *events)
    operands = [cursor.argument(piece) for piece in split(inside, ",")]
    if op == "covariance" and len(operands) == 1:
        op = "variance"
    if len(operands) != (2 if op == "covariance" else 1) or (op == "covariance" and conditions):
        return operation(op, law, *operands, *conditions)
    return node(op, law, *operands, *conditions)


def _squares_inside(cursor: FormulaCursor) -> bool:
    """Whether the power in E(X - m)^2 belongs to the operand, as it does where E may go without brackets."""
    before = list(cursor.stream.pending)
    inside = cursor.bracketed()
    is_raised = cursor.stream.peek() == "^" and not re.match(
        r"\^\{?(\\top|T|\\mathrm\{T)", spell(cursor.stream.pending[:-8:-1])
    )
    cursor.stream.pending = before
    if not is_raised or cursor.is_single(inside) or _conditioned(inside)[1]:
        return False
    is_inside = bool(cursor.usage.after_means - {"("})
    where = "inside" if is_inside else "outside"
    cursor.usage.ambiguities.append(f"the power on E({spell(inside)}) is {where} the mean")
    return is_inside


def _bare_operand(cursor: FormulaCursor) -> Node:
    """The factors up to the next mean."""
    factors = [cursor.factor()]
    while not cursor.at_end_of_factors() and not _NEXT_AVERAGE.match(spell(cursor.stream.pending[:-12:-1])):
        factors.append(cursor.factor())
    if len(factors) == 1:
        return factors[0]
    cursor.usage.ambiguities.append("a mean without brackets takes in the whole product after it")
    return node("mul", *factors)


def cases(cursor: FormulaCursor, rows: list[list[SourceToken]]) -> Node:
    """Values and their conditions by turns. A last value with no condition holds otherwise."""
    found: list[Node] = []
    for number, row in enumerate(rows, 1):
        cut = next((n for n, t in outermost(row) if t.text in ("&", REMARK, WIDE_SPACE)), len(row))
        value = row[:cut]
        while value and value[-1].text in (",", ";", ".", ":"):
            value.pop()
        said = " ".join(token.note.lower() for token in row[cut:] if token.text == REMARK)
        test = row[cut:]
        while test and (
            test[0].text in ("&", ",", WIDE_SPACE)
            or (test[0].text == REMARK and re.fullmatch(r"\W*(if|for|when)?\W*", test[0].note))
        ):
            test = test[1:]
        while test and (
            test[-1].text in (",", ";", ".") or (test[-1].text == REMARK and not test[-1].note.strip(".,"))
        ):
            test = test[:-1]
        found.append(cursor.part(value))
        if number < len(rows) or not re.search("otherwise|else|o\\.?w", said + spell(test)):
            found.append(event(cursor, test))
    return node("cases", *found)
