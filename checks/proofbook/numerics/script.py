"""Prints terms as a plain mpmath program, so that a reader can recompute a counterexample."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping, Sequence

from proofbook.language import sorts as s
from proofbook.language.build import conjuncts
from proofbook.language.functions import FUNCTIONS
from proofbook.language.meaning import unfold
from proofbook.language.sorts import INFINITE, INT, Sort
from proofbook.language.terms import Term, call, substitute, uses_parameter, var

_TEST, _SUM, _PRODUCT, _SIGNED, _ATOM = range(5)
_MAX_LENGTH = 3000
_CALLS = {name: name for name in (*FUNCTIONS, "binomial", "sign", "abs", "min", "max") if "_" not in name}
_INFIX = {
    "add": (" + ", _SUM),
    "sub": (" - ", _SUM),
    "mul": ("*", _PRODUCT),
    "div": ("/", _PRODUCT),
    "scale": ("*", _PRODUCT),
    "matmul": ("*", _PRODUCT),
}
_TESTS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "iff": "=="}
# A law is the function that takes f to its mean. Arguments are filled in as atoms.
_TEMPLATES = {
    "pi": "pi",
    "e": "e",
    "oo": "inf",
    "minus_oo": "(-inf)",
    "true": "True",
    "false": "False",
    "not": "(not {})",
    "implies": "(not {} or {})",
    "ite": "({1} if {0} else {2})",
    "floor": "floor({})",
    "ceiling": "ceil({})",
    "lambertw_lower": "lambertw({}, -1).real",
    "indicator": "mpf({})",
    "integral": "quad({}, [{}, {}])",
    "derivative": "diff({}, {})",
    "limit": "limit({}, {})",
    "pair": "({}, {})",
    "first": "{}[0]",
    "second": "{}[1]",
    "dot": "fdot({}, {})",
    "outer": "({}*{}.T)",
    "transpose": "{}.T",
    "inverse": "inverse({})",
    "trace": "trace({})",
    "component": "{}[int({}) - 1]",
    "at": "{}({})",
    "sequence": "{}",
    "expect": "{}({})",
    "normal": "normal({}, {})",
    "uniform": "uniform({}, {})",
    "with_density": "with_density({}, {}, {})",
    "power": "sample({}, {})",
    "bind": "bind({}, {})",
    "almost": "surely({}, {})",
    "density": "density({}, {}, {})",
}
_HELPERS = {
    "span": "span = lambda a, b: map(mpf, range(int(a), int(b) + 1))",
    "trace": "trace = lambda m: fsum(m[i, i] for i in range(m.rows))",
    "finite": "finite = lambda *atoms: lambda f: sum(p*f(x) for p, x in atoms if p)",
    "normal": "normal = lambda m, v: lambda f: quad(lambda x: f(x)*npdf(x, m, sqrt(v)), [-inf, 0, m, inf])",
    "uniform": "uniform = lambda a, b: lambda f: quad(f, [a, b])/(b - a)",
    "with_density": "with_density = lambda p, a, b: lambda f: quad(lambda x: f(x)*p(x), [a, b])",
    "bind": "bind = lambda law, then: lambda f: law(lambda x: then(x)(f))",
    "surely": "surely = lambda law, p: law(lambda x: int(not p(x))) == 0",
    "density": "density = lambda q, p, x: q(lambda y: mpf(y == x))/p(lambda y: mpf(y == x))",
    "sample": (
        "def sample(law, n, drawn=()):\n"
        "    if n == 0:\n"
        "        return lambda f: f(lambda i: drawn[int(i) - 1])\n"
        "    return lambda f: law(lambda x: sample(law, n - 1, (*drawn, x))(f))"
    ),
}
_RESERVED = {
    *re.findall(r"[a-z_]+", " ".join(_TEMPLATES.values())),
    *_CALLS,
    *_HELPERS,
    *[
        "mp",
        "mpf",
        "nstr",
        "nsum",
        "nprod",
        "fsum",
        "fprod",
        "matrix",
        "eye",
        "zeros",
        "npdf",
        "print",
        "sum",
        "map",
        "range",
        "all",
        "any",
    ],
}


class _Unprintable(Exception):
    """Plain mpmath has no way to compute this."""


class _Printer:
    def __init__(self) -> None:
        self.names: dict[Term, str] = {}
        self.lines: list[str] = []
        self.bound: set[Term] = set()
        self.depth = 0  # of the functions around what is being printed

    def name(self, x: Term) -> str:
        if x not in self.names:
            name = re.sub(r"[^A-Za-z0-9_]", "", x.name.replace("'", "_"))
            name = name if name[:1].isalpha() else f"x{name}"
            while name in _RESERVED or keyword.iskeyword(name) or name in self.names.values():
                name += "_"
            self.names[x] = name
        return self.names[x]

    def at(self, term: Term, level: int = _TEST) -> str:
        text, own = self._print(term)
        return text if own >= level else f"({text})"

    def _opened(self, function: Term) -> tuple[str, Term]:
        name = function.hint or "x"
        while any(x.name == name for x in function.free):
            name += "'"
        self.bound.add(x := var(name, function.data))
        return self.name(x), call(function, x)

    def _print(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        if op == "num":
            top, bottom = term.data.numerator, term.data.denominator
            return (
                (str(top), _ATOM if top >= 0 else _SIGNED)
                if bottom == 1
                else (f"mpf({top})/{bottom}", _PRODUCT)
            )
        if op in _INFIX:
            joint, level = _INFIX[op]
            first = self._float(args[0], level) if op == "div" else self.at(args[0], level)
            return joint.join([first, *[self.at(arg, level + 1) for arg in args[1:]]]), level
        if op == "pow":
            return f"{self._float(args[0], _ATOM)}**{self.at(args[1], _ATOM)}", _SIGNED
        if op == "neg":
            return f"-{self.at(args[0], _SIGNED)}", _SIGNED
        if op in _TESTS or op in ("and", "or"):
            return f" {_TESTS.get(op, op)} ".join(self.at(arg, _SUM) for arg in args), _TEST
        return self._atom(term), _ATOM

    def _float(self, term: Term, level: int) -> str:
        """Python divides its own integers in double precision."""
        return f"mpf({self.at(term)})" if term.sort == INT and not term.free else self.at(term, level)

    def _atom(self, term: Term) -> str:
        op, args = term.op, term.args
        if op == "var":
            return self.name(term)
        if op == "lam":
            x, body = self._opened(term)
            self.depth += 1
            inside = self.at(body)
            self.depth -= 1
            return f"(lambda {x}: {inside})"
        if op in ("expect", "integral") and self.depth and self.bound.isdisjoint(term.free):
            return self._computed_once(term)
        if op in ("sum", "product"):
            return self._series(term)
        if op in ("forall", "exists", "sup"):
            return self._over_range(term)
        if op in ("dim", "identity", "zero"):
            sizes = [s.size_of(size) for size in (term.data.args if op == "zero" else [term.data])]
            shape = ", ".join(map(str, (*sizes, 1)[:2]))
            return (
                {"dim": f"mpf({sizes[0]})", "identity": f"eye({sizes[0]})"}[op]
                if op != "zero"
                else f"zeros({shape})"
                if sizes
                else "0"
            )
        if op in _TEMPLATES:
            return _TEMPLATES[op].format(*[self.at(arg, _ATOM) for arg in args])
        parts = [self.at(arg) for arg in args]
        if op == "apply":
            return parts[0] + "".join(f"({part})" for part in parts[1:])
        if op == "finite":
            return f"finite({', '.join(f'({p}, {x})' for p, x in zip(parts[::2], parts[1::2], strict=True))})"
        if op in ("vector", "matrix"):
            rows = [part.removeprefix("matrix(")[:-1] for part in parts] if op == "matrix" else parts
            return f"matrix([{', '.join(rows)}])"
        if op not in _CALLS:
            raise _Unprintable
        return f"{op}({', '.join(parts)})"

    def _computed_once(self, term: Term) -> str:
        """An integral within an integrand would otherwise be worked out again at every node."""
        if term not in self.names:
            depth, self.depth = self.depth, 0
            text, self.depth = self._atom(term), depth
            self.names[term] = self.name(var(f"inner_{len(self.lines)}"))
            self.lines.append(f"{self.names[term]} = {text}")
        return self.names[term]

    def _series(self, term: Term) -> str:
        function, low, high = term.args
        ending, limits = term.op[:4].removesuffix("u"), f"{self.at(low)}, {self.at(high)}"
        if INFINITE in (low.sort, high.sort):
            return f"n{ending}({self.at(function)}, [{limits}])"
        k, body = self._opened(function)
        return (
            f"{'sum' if s.is_array(body.sort) else f'f{ending}'}({self.at(body)} for {k} in span({limits}))"
        )

    def _over_range(self, term: Term) -> str:
        """A quantifier or a supremum whose guard lists or bounds its integer variable."""
        test = term.args[0].args[0]
        guard = test.args[0] if term.op == "forall" and test.op == "implies" else test
        ends = {}
        for part in conjuncts(guard):
            for side in (0, 1) if part.op in ("le", "lt", "ge", "gt") else ():
                x, limit = part.args[side], part.args[1 - side]
                if x.op == "bound" and x.sort == INT == limit.sort and not uses_parameter(limit):
                    ends[(part.op[0] == "l") == (side == 0)] = self.at(limit)
        if len(ends) < 2:
            raise _Unprintable
        values, member = f"span({ends[False]}, {ends[True]})", self.at(term.args[0])
        if term.op == "sup":
            return f"max(map({self.at(term.args[1])}, filter({member}, {values})))"
        return f"{'all' if term.op == 'forall' else 'any'}(map({member}, {values}))"


def mpmath_script(
    terms: Sequence[Term], values: Sequence[tuple[Term, Term]], sorts: Mapping[Sort, Sort], digits: int
) -> str | None:
    """A program that prints the value of each term, or None if plain mpmath cannot compute them."""
    printer = _Printer()
    lines = printer.lines
    try:
        concrete = [substitute(unfold(term), {}, sorts) for term in terms]
        for variable, value in values:
            x = substitute(variable, {}, sorts)
            if any(x in term.free for term in concrete):
                text = printer.at(unfold(value))
                lines.append(f"{printer.name(x)} = {f'mpf({text})' if value.sort == INT else text}")
        lines += [f"print(nstr(mpf({printer.at(term)}), {digits}))" for term in concrete]
    except _Unprintable:
        return None
    body = "\n".join(lines)
    helpers = [helper for name, helper in _HELPERS.items() if re.search(rf"\b{name}\(", body)]
    script = "\n".join(["from mpmath import *", f"mp.dps = {digits + 60}", *helpers, body])
    return script if len(script) <= _MAX_LENGTH else None
