"""Terms as plain text, with the fewest brackets that keep the tree. The parser reads claims back."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from proofbook.language.background import OUTCOME, at_the_outcome, given_at_the_outcome
from proofbook.language.memory import remembered
from proofbook.language.sorts import INT, REAL, quoted, widen
from proofbook.language.spelling import (
    BINDERS,
    EXTENDED_LIMITS,
    EXTREMA,
    PLAIN_TEXT,
    RELATIONS,
    binding_abbreviation,
    needs_quotes,
)
from proofbook.language.terms import Term, call, fresh, var

_BINDER, _IMPLIES, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(11)

Printed = tuple[str, int]

# The sign, the operator's own level, and the levels that its first and its later operands need.
_INFIX = {
    "implies": (" => ", _IMPLIES, _OR, _IMPLIES),
    "iff": (" <=> ", _IMPLIES, _OR, _OR),
    "or": (" or ", _OR, _NOT, _NOT),
    "and": (" and ", _AND, _NOT, _NOT),
    **{op: (f" {sign} ", _RELATION, _SUM, _SUM) for sign, op in RELATIONS.items()},
    "add": (" + ", _SUM, _SUM, _PRODUCT),
    "sub": (" - ", _SUM, _SUM, _PRODUCT),
    "mul": ("*", _PRODUCT, _PRODUCT, _POWER),
    "scale": ("*", _PRODUCT, _PRODUCT, _POWER),
    "div": ("/", _PRODUCT, _PRODUCT, _POWER),
    "matmul": (" @ ", _PRODUCT, _PRODUCT, _POWER),
    "pow": ("^", _POWER, _ATOM, _ATOM),
}
_WORDS = {"pi": "pi", "e": "E", "oo": "oo", "true": "true", "false": "false"}
_NAMES = {"lambertw": "LambertW", "normal": "Normal", "uniform": "Uniform", "power": "sample", "ite": "if"}
_BINDER_NAMES = {op: name for name, (op, *_) in BINDERS.items()}
_EXISTS = {
    "sum_converges": ("sum", "converges"),
    "product_converges": ("product", "converges"),
    "integral_converges": ("integral", "converges"),
    "limit_exists": ("limit", "exists"),
    "differentiable": ("derivative", "exists"),
    "has_sup": ("sup", "exists"),
    "integrable": ("expect", "exists"),
}
# The abbreviations of `vocabulary.py` whose LaTeX, without its markup, is not what the parser reads.
_PLAIN_FORMS = {
    r"\|#1\|": "||{}||",
    r"\|#1\|^{2}": "||{}||^2",
    r"\|#1\|_F^{2}": "||{}||_F^2",
    r"\|#1\|_1": "||{}||_1",
    r"\|#1\|_2": "||{}||_2",
    r"\|#1\|_F": "||{}||_F",
    r"\|#1\|_\infty": "||{}||_oo",
    r"\|#1\|_{#2}": "norm({}, {})",
    r"\mathrm{B}(#1, #2)": "beta({}, {})",
    r"\sqrt[3]{#1}": "cbrt({})",
    r"#1 \succ 0": "{} is positive definite",
    r"#1 \succeq 0": "{} is positive semidefinite",
}
_LAYOUT = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?|math[a-z]+|operatorname|text[a-z]*|boldsymbol|q?quad)(?![A-Za-z])|\\[,;!]"
)


def to_text(term: Term) -> str:
    """A term in the claim syntax."""
    return _print(term)[0]


def _at(level: int, term: Term) -> str:
    text, own = _print(term)
    return text if own >= level else f"({text})"


def _list(*terms: Term) -> str:
    return ", ".join(map(to_text, terms))


@remembered(1 << 15)
def _print(term: Term) -> Printed:
    op, args = term.op, term.args
    if op in _INFIX:
        sign, level, first, later = _INFIX[op]
        parts = [_at(first + (op in ("add", "mul") and args[0].op == op), args[0])]
        for arg in args[1:]:
            parts.append(_at(later, arg))
        return sign.join(parts), level
    if op in _WORDS:
        return _WORDS[op], _ATOM
    if op in _EXISTS:
        operation, verb = _EXISTS[op]
        return f"{_at(_ATOM, Term(operation, args))} {verb}", _RELATION
    if op in _SPECIAL:
        return _SPECIAL[op](term)
    return f"{_NAMES.get(op, op)}({_list(*args)})", _ATOM


def _number(value: Fraction) -> Printed:
    # Decimal, since `str` refuses an integer of more than 4300 digits.
    top, bottom = (f"{Decimal(part):f}" for part in (abs(value.numerator), value.denominator))
    text, level = (top, _ATOM) if bottom == "1" else (f"{top}/{bottom}", _PRODUCT)
    zeros = len(top) - len(top.rstrip("0"))
    if bottom == "1" and zeros > 20:
        text = f"{top[:-zeros]}e{zeros}"
    elif bottom.rstrip("0") == "1" and len(bottom) > 3:
        text, level = str(Decimal(f"{top}e-{len(bottom) - 1}")).lower(), _ATOM
    return (f"-{text}", min(level, _SIGN)) if value < 0 else (text, level)


def _open(*functions: Term, avoid: tuple[Term, ...] = ()) -> list[Term]:
    """One variable that no part of the text could be taken for, then each function's body at it."""
    first = functions[0]
    constants = [var(name) for name in ("pi", "e", "E", "oo")]
    x = fresh(first.hint or "x", first.data, *functions, *avoid, *constants)
    return [x, *[call(function, x) for function in functions]]


def _ranged(term: Term) -> Printed:
    x, body = _open(term.args[0], avoid=term.args[1:])
    where = _list(x, *term.args[1:])
    return (
        f"{_BINDER_NAMES[term.op]}({to_text(body)}, {where if term.op == 'limit' else f'({where})'})",
        _ATOM,
    )


def _derivative(term: Term) -> Printed:
    function, point = term.args
    if point.op == "var" and point not in function.free:
        return f"Derivative({_list(call(function, point), point)})", _ATOM
    x, body = _open(function, avoid=(point,))
    return f"Subs(Derivative({_list(body, x)}), {_list(x, point)})", _ATOM


def _bound(template: str, level: int) -> Callable[[Term], Printed]:
    """For an operator with one `lam`: {x} is its variable, {body} its body, and {0}... the rest."""

    def printer(term: Term) -> Printed:
        function = term if term.op == "lam" else next(arg for arg in term.args if arg.op == "lam")
        others = () if term.op == "lam" else tuple(arg for arg in term.args if arg is not function)
        x, body = _open(function, avoid=others)
        sort = "" if x.sort == REAL else f"{x.sort} "
        return template.format(*map(to_text, others), x=to_text(x), sort=sort, body=to_text(body)), level

    return printer


def _expectation(term: Term) -> Printed:
    law, function = term.args
    if (random := given_at_the_outcome(function, law)) is not None:
        body, given = random
        draw = f" | {_list(*given)}" if given else ""
    else:
        x, body = _open(function, avoid=(law,))
        draw = f"; {to_text(x)} ~ {to_text(law)}"
    name = "Var" if term.op == "variance" else "P" if body.op == "indicator" else "E"
    return f"{name}[{to_text(body.args[0] if name == 'P' else body)}{draw}]", _ATOM


def _lambda(term: Term) -> Printed:
    x, body = _open(term)
    if x.sort == INT and body.op == "lam" and at_the_outcome(body) is not None:
        return _print(body)  # A family of random variables is shown by a typical member.
    random = at_the_outcome(term)
    return _bound("{x} -> {body}", _BINDER)(term) if random is None else _print(random)


def _almost(term: Term) -> Printed:
    if (body := at_the_outcome(term.args[1], term.args[0])) is not None:
        return f"almost surely: {to_text(body)}", _BINDER
    return _bound("for almost all {x} ~ {0}: {body}", _BINDER)(term)


def _application(term: Term) -> Printed:
    head, *args = term.args
    shown = [arg for arg in args if arg != OUTCOME]
    return to_text(head).removesuffix("_") + (f"({_list(*shown)})" if shown else ""), _ATOM


def _extremum(term: Term) -> Printed:
    x, member, body = _open(*term.args)
    where = "" if member.op == "true" else f" with {to_text(member)}"
    sort = "" if widen(x.sort) == x.sort else f"{x.sort} "
    return f"{term.op}({to_text(body)} over {sort}{to_text(x)}{where})", _ATOM


def _binding(term: Term) -> Printed:
    _, function, *limits = term.args
    x, body = _open(function, avoid=tuple(limits))
    if term.data in EXTREMA:
        return f"{EXTREMA[term.data]}({to_text(body)}, ({_list(x, *limits)}))", _ATOM
    point, side, value = EXTENDED_LIMITS[term.data]
    limit = f"Limit({_list(body, x, point or limits[0])}{side})"
    return (f"{limit} = {to_text(value)}", _RELATION) if value else (limit, _ATOM)


def _named(term: Term) -> Printed:
    """The LaTeX template without its markup, so `\\hat{R}(#1)` is `R_hat(h)`."""
    if binding_abbreviation(term):
        return _binding(term)
    if PLAIN_TEXT in term.data:
        return term.data.partition(PLAIN_TEXT)[2], _ATOM
    if term.data in _PLAIN_FORMS:
        form = _PLAIN_FORMS[term.data]
        return form.format(*map(to_text, term.args[1:])), _POWER if form.endswith("^2") else _ATOM
    plain = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", _LAYOUT.sub("", term.data))
    plain = plain.replace(r"\mid", "|").replace(r"\dots", "...")
    plain = re.sub(r"\\(?:wide)?(hat|bar|tilde|overline)\s*\{*\\?(\w+)", r"\2_\1", plain)
    plain = re.sub(r"([_^])\{([^{}]*[-+, /][^{}]*)\}", r"\1(\2)", plain.replace(r"\|", "||"))
    plain = re.sub(r"(?<=\w)\\(?=[A-Za-z])", " ", plain.replace(r"\var", "\\"))
    plain = " ".join(re.sub(r"[\\{}]", "", plain).split())

    def argument(place: re.Match[str]) -> str:
        if int(place[1]) >= len(term.args):
            return place[0]
        enclosed = (
            plain[: place.start()].rstrip()[-1:] in tuple("([,|") and plain[place.end() :][:1] in ")],|"
        )
        return _at(_BINDER if enclosed else _ATOM, term.args[int(place[1])])

    is_atom = re.fullmatch(r"[\w'#*]+(\(.*\)|\[.*\])?", plain)
    return re.sub(r"#([1-9])", argument, plain), _ATOM if is_atom else _SIGN


def _indexed(term: Term) -> Printed:
    # Beside a number x, the sequence x is called `x_`.
    return f"{_at(_ATOM, term.args[0]).removesuffix('_')}[{to_text(term.args[1])}]", _ATOM


def _finite_law(term: Term) -> Printed:
    pairs = zip(term.args[::2], term.args[1::2], strict=True)
    return "{" + ", ".join(f"{to_text(value)}: {to_text(weight)}" for weight, value in pairs) + "}", _ATOM


_SPECIAL: dict[str, Callable[[Term], Printed]] = {
    "num": lambda t: _number(t.data),
    "var": lambda t: (quoted(t.name) if needs_quotes(t) else t.name, _ATOM),
    "bound": lambda t: (f"#{t.data[0]}", _ATOM),
    "minus_oo": lambda t: ("-oo", _SIGN),
    "neg": lambda t: (f"-{_at(_POWER, t.args[0])}", _SIGN),
    "not": lambda t: (f"not {_at(_ATOM, t.args[0])}", _NOT),
    "lambertw_lower": lambda t: (f"LambertW({to_text(t.args[0])}, -1)", _ATOM),
    "apply": _application,
    "named": _named,
    **dict.fromkeys(("sum", "product", "integral", "limit"), _ranged),
    "derivative": _derivative,
    "lam": _lambda,
    "forall": _bound("for all {sort}{x}: {body}", _BINDER),
    "exists": _bound("for some {sort}{x}: {body}", _BINDER),
    "near": _bound("for {x} near {0}: {body}", _BINDER),
    "nearly_all": _bound("for all but finitely many {x} between {0} and {1}: {body}", _BINDER),
    "almost": _almost,
    "variance": _expectation,
    "bind": _bound("bind({body}; {x} ~ {0})", _ATOM),
    "draws": _bound("independent draws from {body} at each integer {x}", _BINDER),
    "conditional": _bound("({x} ~ {0} | {body} = {1})", _ATOM),
    "expect": _expectation,
    **dict.fromkeys(("sup", "inf"), _extremum),
    "dim": lambda t: (str(t.data), _ATOM),
    "zero": lambda t: ("0", _ATOM),
    "identity": lambda t: (f"identity({t.data})", _ATOM),
    **dict.fromkeys(("vector", "matrix"), lambda t: (f"[{_list(*t.args)}]", _ATOM)),
    "pair": lambda t: (f"({_list(*t.args)})", _ATOM),
    **dict.fromkeys(("component", "at"), _indexed),
    "finite": _finite_law,
}


Term.printer = to_text  # type: ignore[method-assign,assignment]
