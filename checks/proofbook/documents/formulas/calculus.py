"""The parser's rules for sums, products, maxima, limits, integrals and derivatives."""

from __future__ import annotations

import re
from contextlib import suppress

from proofbook.documents.formulas.cursor import FormulaCursor
from proofbook.documents.formulas.events import event
from proofbook.documents.formulas.nodes import (
    INDEX_LETTERS,
    ONE,
    Node,
    is_capital,
    key_of,
    mentions,
    node,
    operation,
    replaced,
    symbols,
    walk,
)
from proofbook.documents.formulas.ranges import Range, bound_over, from_one, range_of, unspelled
from proofbook.documents.formulas.symbols import is_letter, opaque, read_symbol, script, starts_symbol
from proofbook.documents.source.tokens import BRACKETS, SourceToken, Stream, Unread, outermost, spell, split

_SIDES = {r"\downarrow": "+", r"\searrow": "+", r"\uparrow": "-", r"\nearrow": "-"}
_BINDING = (r"\sum", r"\prod", r"\max", r"\min", r"\sup", r"\inf")
_DIFFERENTIAL = re.compile(r"\\mathrm\{d\}|\\partial|d")
# That of a process, as in dW_t, or a difference of measures: its weights may be negative.
_SIGNED_MEASURE = re.compile(r"([A-Z]_\{?[stu]\}?|[BW])$|\([^()]*-")


def series(cursor: FormulaCursor, kind: str) -> Node:
    """A sum or a product."""
    lower, upper = cursor.scripts()
    if upper and spell(lower).isdigit() and (index := _implied_index(cursor)):
        lower = [*index, index[0].becomes("="), *lower]
    over = range_of(cursor, lower or _implied_index(cursor), upper, f"a {kind}")
    body, rest = _operand(cursor) if kind == "sum" else cursor.product(), list[Node]()
    if kind == "product" and body.op == "mul":
        varying = [
            n for n, factor in enumerate(body.args) if any(mentions(factor, x) for x in over.variables)
        ]
        last = max(varying, default=0)
        rest = list(body.args[last + 1 :])
        if rest and rest[0].op not in ("product", "sum", "total"):
            cursor.usage.ambiguities.append("the factors that lack its index lie outside the product")
        body = node("mul", *body.args[: last + 1]) if last else body.args[0]
    found = bound_over(over, kind, _extended(cursor, body, over, kind) if kind == "sum" else body)
    return node("mul", found, *rest) if rest else found


def _operand(cursor: FormulaCursor) -> Node:
    return node("neg", cursor.product()) if cursor.stream.accept("-") else cursor.product()


def _implied_index(cursor: FormulaCursor) -> list[SourceToken]:
    """The one letter that is a subscript in what follows a bare sum."""
    ahead = split(cursor.stream.pending[::-1], "+", "-")[0]
    scripts = [script(Stream(ahead[place + 1 :])) for place, t in enumerate(ahead[:-1]) if t.text == "_"]
    found = {token.text: token for tokens in scripts for token in tokens if token.text in INDEX_LETTERS}
    if len(found) == 1:
        cursor.usage.ambiguities.append(f"each sum with no index runs over {min(found)}, in one range")
    return list(found.values()) if len(found) == 1 else []


def _extended(cursor: FormulaCursor, body: Node, over: Range, owner: str) -> Node:
    """The variable can only be bound, so a later term that has it is part of the body."""
    terms = [body]
    while term := _term_with(cursor, body, over.variables, owner):
        terms.append(term)
    return node("add", *terms) if len(terms) > 1 else body


def _term_with(cursor: FormulaCursor, body: Node, variables: list[Node], owner: str) -> Node | None:
    if cursor.stream.peek() not in ("+", "-"):
        return None
    before, noted = list(cursor.stream.pending), len(cursor.usage.ambiguities)
    negative = cursor.stream.take().text == "-"
    starts_anew = any(t.text in _BINDING for _, t in outermost(split(before[-2::-1], "+", "-")[0]))
    with suppress(Unread):
        # In max_a Q(a) - Q(a), the second a is a free one.
        term = body if starts_anew else cursor.product()
        if term != body and (mentions(term, variables[0]) or owner.startswith("arg")):
            kind = "" if owner.startswith("arg") else " that have it"
            cursor.usage.ambiguities.append(
                f"the {owner} over {variables[0].text} takes in the later terms{kind}"
            )
            return node("neg", term) if negative else term
    cursor.stream.pending = before
    del cursor.usage.ambiguities[noted:]
    return None


def extremum(cursor: FormulaCursor, name: str, lower: list[SourceToken], upper: list[SourceToken]) -> Node:
    """A max, a min, a sup or an inf with a subscript."""
    kind = "max" if name in ("max", "sup") else "min"
    lower = lower if upper else from_one(cursor, lower)
    over = range_of(cursor, lower, upper, f"a {name}")
    body = _extended(cursor, _operand(cursor), over, name)
    is_subscript = [any(mentions(part, x) for s in symbols(body) for part in s.args) for x in over.variables]
    is_index = all(
        x.text in tuple("ijklmn") or said for x, said in zip(over.variables, is_subscript, strict=True)
    )
    is_compared = len(split(lower, r"\le", "<")) > 1
    is_counted = bool(upper) or (not is_compared and any(t.text in (r"\dots", "[", ":") for t in lower))
    # A letter alone does not make 0 <= m <= 1 two integers.
    is_unit = is_compared and over.limits is not None and over.limits[1] == ONE and not all(is_subscript)
    if over.listed or (
        over.limits and over.limits[1].op != "oo" and (is_index or is_counted) and not is_unit
    ):
        return bound_over(over, kind, body)
    where = event(cursor, lower) if len(over.variables) == 1 else node("event")
    if not is_index and not any(part.op == "event" for part in walk(where)):
        return node("sup" if kind == "max" else "inf", over.variables[0], node("where", body, where))
    return bound_over(unspelled(cursor, lower, upper, f"a {name}"), kind, body)


def unknown_operator(cursor: FormulaCursor, name: str) -> Node:
    """An operator with a bound variable, such as argmax, of which no law is known."""
    lower, upper = cursor.scripts()
    if not lower:
        return operation(name, cursor.product())
    over = unspelled(cursor, lower, upper, name)
    body = _extended(cursor, _operand(cursor), over, name) if name.startswith("arg") else cursor.product()
    for variable in reversed(over.variables):
        where = over.where._replace(args=tuple(x for x in over.where.args if x not in over.variables))
        body = Node("operator", (variable, body, where), name)
    return body


def _needs_a_positive(tree: Node, x: Node) -> bool:
    is_root = tree.op == "pow" and (tree.args[1].op == "div" or "." in tree.args[1].text)
    return (is_root or tree.op in ("sqrt", "log")) and tree.args[0] == x


def limit(cursor: FormulaCursor) -> Node:
    """A limit in one variable is read as one, with its side as its text. Any other is an unknown operator."""
    before, lower = list(cursor.stream.pending), cursor.scripts()[0]
    halves = split(lower, r"\to", *_SIDES)
    if len(halves) == 2 and (variable := cursor.argument(halves[0])).op == "sym":
        mark = re.search(r"\^?([-+])$|\^\{([-+])\}$", spell(halves[1]))
        side = mark[1] or mark[2] if mark else _SIDES.get(lower[len(halves[0])].text, "")
        point = halves[1][: -len(mark[0])] if mark else halves[1]
        body = cursor.product()
        if not side and spell(point) == "0" and any(_needs_a_positive(part, variable) for part in walk(body)):
            side = "+"
            cursor.usage.ambiguities.append("the limit is from above, where its terms are defined")
        return Node("limit", (variable, body, cursor.part(point)), side)
    cursor.stream.pending = [t.becomes(r"\mapsto") if t.text in _SIDES else t for t in before]
    return unknown_operator(cursor, "lim")


def _after_differential(tokens: list[SourceToken]) -> list[SourceToken] | None:
    for length in (1, 4):
        if len(tokens) >= length and _DIFFERENTIAL.fullmatch(spell(tokens[:length])):
            return tokens[length:]
    return None


def _with_differential_last(tokens: list[SourceToken]) -> list[SourceToken]:
    """`dx / y` as `1/y dx`."""
    if not tokens or tokens[0].text != r"\frac":
        return tokens
    rest = Stream(tokens[1:])
    numerator, denominator = rest.argument(), rest.argument()
    moved = _after_differential(numerator)
    if not moved or not starts_symbol(moved[0].text) or _after_differential(denominator):
        return tokens
    brace = [tokens[0].becomes(text) for text in ("{", "1", "}", "{", "}")]
    return [tokens[0], *brace[:4], *denominator, brace[4], *numerator, *rest.pending[::-1]]


def _with_the_measure_after_its_d(tokens: list[SourceToken]) -> list[SourceToken]:
    """`\\mu(dx)` as `d\\mu(x)`."""
    for place in (place for place, _ in outermost(tokens) if is_letter(tokens[place].text)):
        rest = Stream(tokens[place + 1 :])
        point = _after_differential(rest.until(")")) if rest.accept("(") else None
        if point and len(point) == 1 and is_letter(point[0].text):
            marks = [tokens[place].becomes(text) for text in "d()"]
            return [*tokens[:place], marks[0], tokens[place], marks[1], *point, marks[2], *rest.pending[::-1]]
    return tokens


def _differential_at(tokens: list[SourceToken]) -> tuple[int, list[SourceToken]]:
    """Where the integrand ends, and what follows the d."""
    pending = 1
    for index, token in outermost(tokens):
        pending += {r"\int": 1, r"\iint": 2}.get(token.text, 0)
        after = _after_differential(tokens[index:])
        if after and after[0].text in ("{", "(") and (token.text != "d" or token.before == ","):
            after = (
                after
                if after[0].text == "("
                else [*Stream(after).argument(), *after[len(Stream(after).argument()) + 2 :]]
            )
        elif not (after and starts_symbol(after[0].text)):
            continue
        if after and (not index or tokens[index - 1].text not in ("_", "^")):
            pending -= 1
            if not pending:
                return index, after
    raise Unread("the integral has no differential, such as dx, at its end")


def integral(cursor: FormulaCursor, count: int) -> Node:
    """Between limits, over a set, or against a measure."""
    lower, upper = cursor.scripts()
    tokens = cursor.stream.pending[::-1]
    if count > 1 and tokens:
        tokens = [tokens[0].becomes(r"\int"), *tokens]
    tokens = _with_the_measure_after_its_d(_with_differential_last(tokens))
    try:
        index, after = _differential_at(tokens)
    except Unread:
        # With no differential, nothing says which symbols vary.
        return operation("integral", opaque(spell(lower + upper), lower + upper), cursor.product())
    cursor.stream = Stream(after)
    if cursor.stream.peek() == "(":
        cursor.bracketed()
        variable, is_measure = None, True
    else:
        variable = read_symbol(cursor.stream, cursor.index)
        is_measure = cursor.stream.peek() == "("
    measure = after[: len(after) - len(cursor.stream.pending)]
    if cursor.stream.peek() == "(":
        point = cursor.bracketed()
        variable = cursor.index(point) if cursor.is_single(point) else None
        measure += point if variable is None else []
    elif not upper and lower and cursor.is_single(split(lower, r"\in")[0]):
        named = cursor.index(split(lower, r"\in")[0])
        if (
            named.op == "sym"
            and named.text.islower()
            and named != variable
            and any(t.text == lower[0].text for t in tokens[:index])
        ):
            variable, is_measure = named, True
    if cursor.stream.peek() == "^":
        raise Unread("a differential with a power is not read")
    body = cursor.part(tokens[:index]) if index else ONE
    if not index and not cursor.at_end_of_factors():
        body = cursor.product()
    cursor.usage.integrated = variable
    is_a_function = variable and is_capital(variable) and symbols(body) and not _has_letter(body, variable)
    if _SIGNED_MEASURE.match(spell(measure)) or (is_a_function and upper and not is_measure):
        return operation(
            "signed_integral", body, opaque(spell(lower + upper + measure), lower + upper + measure)
        )
    if lower and upper and variable and not is_measure:
        *counted, low = split(lower, "=")  # as in \int_{t=0}^1
        start = cursor.part(low if [cursor.index(x) for x in counted] == [variable] else lower)
        return node("integral", variable, body, start, cursor.part(upper))
    said = lower + upper + (measure if is_measure else [])
    where = opaque(f"_{{{spell(said)}}}" if said else "", said)
    if variable is None or variable.op != "sym" or (symbols(body) and not _has_letter(body, variable)):
        return operation("integral", body, where, opaque(spell(measure), measure))
    return Node(
        "total",
        (variable, body, where._replace(args=tuple(x for x in where.args if x != variable))),
        "integral",
    )


def _has_letter(body: Node, variable: Node) -> bool:
    return any(x.text.removesuffix("bm") == variable.text.removesuffix("bm") for x in symbols(body))


def evaluated(cursor: FormulaCursor, body: Node, lower: list[SourceToken], upper: list[SourceToken]) -> Node:
    """[F]_a^b, or F at x = a."""
    named = split(lower, "=")
    candidates = [cursor.index(named[0])] if len(named) == 2 else symbols(body)
    if len(candidates) > 1 and cursor.usage.integrated in candidates:
        candidates = [x for x in candidates if x == cursor.usage.integrated]
    if len(candidates) != 1 or candidates[0].op != "sym":
        raise Unread("it is not clear which variable takes the values beside the bracket")
    (variable,) = candidates

    def at(tokens: list[SourceToken]) -> Node:
        point = cursor.part(split(tokens, "=")[-1])
        is_infinite = any(part.op == "oo" for part in walk(point))
        return node("limit", variable, body, point) if is_infinite else replaced(body, {variable: point})

    if not mentions(body, variable):
        return operation(
            "at", body, variable, *[cursor.part(split(end, "=")[-1]) for end in (lower, upper) if end]
        )
    return node("add", at(upper), node("neg", at(lower))) if upper else at(lower)


def derivative(cursor: FormulaCursor, top: list[SourceToken], bottom: list[SourceToken]) -> Node | None:
    """The fraction as a derivative, if it is one."""
    operand, below = _after_differential(top), _after_differential(bottom)
    if (
        operand is None
        or not below
        or (bottom[0].text == "d" and not starts_symbol(below[0].text) and below[0].text != "(")
    ):
        return None
    stream, order = Stream(operand), "1"
    if stream.accept("^"):
        order = spell(script(stream))
    elif stream.peek() in ("+", "-", "_") or (below[0].text == "(" and bottom[0].text == "d" and not stream):
        return None
    variables = [cursor.index(part) for part in split(below, r"\partial")]
    if len(variables) == 1 and order in tuple("234") and variables[0].args[1:] == (Node("num", (), order),):
        variables = [variables[0].args[0]] * int(order)
    if str(len(variables)) != order:
        raise Unread("the order of the derivative is not clear")
    if {spell(operand)[1:], spell(below)[1:]} <= cursor.usage.measures:
        return opaque(rf"d{spell(operand)} / d{spell(below)}", [])  # a density, which varies
    if stream:
        inside = stream.pending[::-1]
        body = cursor.index(inside) if cursor.is_single(inside) else cursor.part(inside)
        if cursor.stream.peek() == "(" and (
            cursor.is_single(cursor.ahead()) or split(cursor.ahead(), ",")[1:]
        ):
            point = cursor.bracketed()
            if body.op != "sym" or variables[0] not in symbols(cursor.call(body, point)):
                return operation("derivative", body, *variables, *cursor.call(body, point).args[1:])
            body = cursor.call(body, point)
    elif cursor.stream.peek() in BRACKETS:
        body = cursor.factor()
        if cursor.stream.peek() not in ("", "+", "-"):
            raise Unread("the reach of the derivative is ambiguous; bracket all of its operand")
    else:
        body = cursor.product()
    if bottom[0].text == r"\partial" and any(_has_it_twice(part, variables) for part in walk(body)):
        return operation("partial_derivative", body, *variables)  # It is not the total one.
    for variable in variables:
        body = node("derivative", variable, body)
    return body


def _has_it_twice(call: Node, variables: list[Node]) -> bool:
    """As f(x(t), t) has t."""
    arguments = call.args[1:] if call.op == "call" else ()
    return any(x in arguments and any(y != x and mentions(y, x) for y in arguments) for x in variables)


def gradient(cursor: FormulaCursor, sign: str) -> Node:
    """After a nabla, or a partial sign with a subscript. It takes the one operand that follows."""
    lower, upper = cursor.scripts()
    variable = cursor.argument(lower) if lower else None
    ahead = cursor.stream.pending[::-1]
    if starts_symbol(cursor.stream.peek()):
        rest = Stream(ahead)
        if (head := read_symbol(rest, cursor.index)) and rest.peek() == "(" and "@" not in head.text:
            cursor.usage.functions.add(key_of(head))
    is_bracketed = cursor.stream.peek() in (*BRACKETS, r"\|", r"\lVert", "|")
    operand = cursor.factor() if is_bracketed else cursor.atom()
    if upper or (variable and variable.op != "sym"):
        hessian = "Hessian" if spell(upper) == "2" else f"{sign}{spell(upper)}"
        return operation(hessian, operand, *([variable] if variable else []))
    is_named = sign == "nabla" and operand.op == "call" and "@@" not in operand.args[0].text
    if is_named and (variable == operand.args[-1] or (variable is None and len(operand.args) == 2)):
        return node("gradient", operand)
    if variable is None or not mentions(operand, variable):
        return operation(sign, operand, *([variable] if variable else []))
    return node("slope" if sign == "nabla" else "derivative", variable, operand)
