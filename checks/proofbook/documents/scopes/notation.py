"""What a step's own signs usually say: norms, entries, maxima, densities, averages and projections."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from proofbook.documents.formulas.matching import Values, instance, matches
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    COUNTS,
    INDEX_LETTERS,
    ONE,
    ZERO,
    Node,
    Relation,
    bound_in,
    head_of,
    indices,
    is_bold,
    is_capital,
    is_raised,
    is_row_times_column,
    key_of,
    keys_in,
    letter,
    mentions,
    node,
    plain_name,
    replaced,
    symbol,
    symbols,
    walk,
)
from proofbook.documents.scopes.ledger import keys_of, kin
from proofbook.documents.scopes.links import optimum_named
from proofbook.documents.scopes.meanings import IN_THE_SET, POINTS, Meaning, filled, hides, laws_of, parsed
from proofbook.documents.scopes.remarks import Remarks
from proofbook.documents.scopes.traits import Trait
from proofbook.documents.source.tokens import SourceToken

_PROJECTION = (r"\|f(x) - y\| \le \|x - y\|", r"\|f(x) - f(y)\| \le \|x - y\|")
_NORM = (
    r"\|x + y\|_s \le \|x\|_s + \|y\|_s",
    r"\|x - y\|_s \le \|x\|_s + \|y\|_s",
    r"\|x - z\|_s \le \|x - y\|_s + \|y - z\|_s",
    r"\|x - y\|_s = \|y - x\|_s",
    r"\|x - x\|_s = 0",
    r"\|\mathbf{0}\|_s = 0",
)
_DUAL_NORM = r"|\langle x, y \rangle| \le \|x\| \|y\|_*"
_INDUCED = re.compile(r"([pqrs12]|\\infty)(?:,|\\to ?)([pqrs12]|\\infty)")
_SLOPE = r"\nabla f(p + t v)"
_SLOPES = (
    rf"\langle {_SLOPE}, v \rangle",
    rf"\langle v, {_SLOPE} \rangle",
    rf"{_SLOPE}^\top v",
    rf"v^\top {_SLOPE}",
)
_FUNDAMENTAL_THEOREM = (
    *[rf"\int_a^b {slope} \, dt = f(p + b v) - f(p + a v)" for slope in _SLOPES],
    r"\int_a^b \nabla^2 f(p + t v) \cdot v \, dt = \nabla f(p + b v) - \nabla f(p + a v)",
)
_QUOTIENTS = [
    rf"\lim_{{t \to 0{side}}} \frac{{f(p + t v) - f(p)}}{{t}} = \langle \nabla f(p), v \rangle"
    for side in ("", "^+")
]
_OF_SLOPES = {
    "integral": ("the fundamental theorem of calculus applies to {}", _FUNDAMENTAL_THEOREM),
    "limit": ("{} is differentiable", _QUOTIENTS),
}
_LETTERS = tuple(map(symbol, "fpvab"))
_NORMAL_DENSITY = r"c = \frac{1}{\sqrt{2 \pi v}} \exp(-\frac{(u - m)^2}{2 v})"
_RAYLEIGH = {"max": r"x^\top A x \le c \|x\|^2", "min": r"x^\top A x \ge c \|x\|^2"}
_ARITHMETIC = frozenset(("sym", "num", "add", "neg", "mul", "div", "pow"))
_MATRIX = re.compile(
    r"([A-DGHMPQSVW]|\\(Sigma|Lambda)|\\mathbf\{[A-Z]\})"
    r"(_\\?[a-z0-9]+ ?|_\{\\?[a-z0-9]+([-+]1)?\})?(\^\{-1\})?"
)
_MOMENTS = {("mu", 1): "expect", ("sigma", 1): "variance", ("Sigma", 1): "variance"}
_MOMENTS |= {("sigma", 2): "covariance", ("Sigma", 2): "covariance"}
_DIVERGENCE = re.compile("(D_)?KL")
DENSITIES = ("p", "q", "P", "pi")
_SPACE = re.compile(r"[a-z]?'?|\\mathbb[A-Z](\^\w)?|\\mathcal[XYZ](\^\w)?|\\(Omega|Theta)")
_SUPREMUM = re.compile(r"\\infty|(L ?[_^]\{?\\infty\}?|C\^\{?0\}?)(\(.*\))?")
_CONJUGATES = ((symbol("q"), symbol("p")), (node("oo"), ONE))
_F = symbol("f")
_EXCLUDES = re.compile(r"[<>]|\\(ne|notin|setminus)\b")
_TWO = Node("num", (), "2")
_PROJECTIONS = ("Pi", "Proj@", "proj@")


def _whole(entry: Node, index: Node) -> Node | None:
    """The v of v_i, or the v(t) of v_i(t)."""
    head = head_of(entry)
    if head.op != "sym" or [script.args for script in head.args if script.op == "lower"] != [(index,)]:
        return None
    whole = head._replace(args=tuple(script for script in head.args if script.op != "lower"))
    return whole if entry == head else entry._replace(args=(whole, *entry.args[1:]))


def _of_entries(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """Where a vector v is measured beside a sum over v_i, those are its entries."""
    parts = list(walk(*step.sides))
    measures = [p for p in parts if p.op in ("norm", "inner") or is_row_times_column(p)]
    for total in [part for part in parts if part.op in ("sum", "total") and part.text in ("", "sum")]:
        index, body, *over = total.args
        if not (over[0] == ONE and over[1].op in ("sym", "num") if over[1:] else is_over_all(total)):
            continue  # It may be over some of them.
        entries = {whole: x for x in walk(body) if x.op in ("sym", "call") and (whole := _whole(x, index))}
        laws = []
        for measure in measures:
            vectors = [x.args[0] if x.op == "transpose" else x for x in measure.args]
            (first, *rest) = [entries.get(x) for x in vectors]
            if first and measure.op != "norm" and rest[0]:
                laws.append((measure, node("mul", first, rest[0])))
            elif first and measure.op == "norm" and not rest:
                laws.append((node("pow", measure, _TWO), node("pow", first, _TWO)))
            elif first and measure.op == "norm" and vectors[1] == ONE:
                laws.append((measure, node("abs", first)))
        if laws:
            relations = [Relation("eq", left, total._replace(args=(index, x, *over))) for left, x in laws]
            yield Meaning("the sum is over the entries of the vector", tuple(relations), token)


def is_over_all(total: Node) -> bool:
    """Whether a sum or an integral names no range, or a whole space."""
    where = re.sub(r"\\bullet|\\in|[\s_{}]", "", total.args[2].text)
    is_its_own = where == rf"\mathcal{total.args[0].text[0].upper()}"
    return total.text in ("sum", "integral") and (is_its_own or bool(_SPACE.fullmatch(where)))


def _normalised(*densities: Node) -> tuple[tuple[str, Trait], ...]:
    return tuple((key_of(head_of(x)), Trait.UNNORMALISED) for x in densities)


def _of_totals(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """A maximum bounds each member, a density has mass 1, and a bar marks an average."""
    ranges = {part.args[2:] for part in walk(*step.sides) if part.op == "sum"}
    for total in dict.fromkeys(part for part in walk(*step.sides) if part.op in ("sum", "total")):
        x, body, *over = total.args
        if (
            total.text in ("max", "min")
            and step.op != "eq"
            and not hides(body, x)
            and not _EXCLUDES.search(over[0].text)
        ):
            bound = Relation("le" if total.text == "max" else "ge", replaced(body, {x: POINTS[0]}), total)
            condition = f"the {total.text} is over a set that has the point it is compared with"
            yield Meaning(condition, (bound,), token, tuple((key, Trait.LACKING) for key in keys_in(over[0])))
        factors = body.args if body.op == "mul" and is_over_all(total) else ()
        for density in [f for f in factors if f.op == "call" and f.args[0].text in DENSITIES][:1]:
            if (
                density.args[1] == x
                and density.text[:1] in ("", "|", ";")
                and not mentions(density.args[0], x)
            ):
                mass = Relation("eq", total._replace(args=(x, density, *over)), ONE)
                sign = Relation("ge", replaced(density, {x: POINTS[0]}), ZERO)
                condition = f"{density.args[0].text} is a distribution of {x.text}, whose range is all of it"
                yield Meaning(condition, (mass, sign), token, _normalised(density))
        is_whole = total.op == "sum" and over[0] == ONE and ranges == {tuple(over)}
        terms = [part for part in walk(body) if part.op == "sym" and is_whole]
        for term in dict.fromkeys(term for term in terms if _whole(term, x) == symbol(term.text)):
            names = (
                (f"{term.text}bar", "muhat") if len({y.text for y in terms if mentions(y, x)}) == 1 else ()
            )
            means = [y for y in symbols(*step.sides) if y.text in (names or (f"{term.text}bar",))]
            if len(means) == 1 and (not means[0].args or mentions(means[0], over[1])):
                average = Relation(
                    "eq", means[0], node("div", total._replace(args=(x, term, *over)), over[1])
                )
                yield Meaning(
                    f"{plain_name(means[0])} is the average of the {plain_name(term)}",
                    (average,),
                    token,
                    ((key_of(means[0]), Trait.WEIGHTED),),
                )


def weights_in(step: Relation) -> Iterator[tuple[Node, Node]]:
    """Each sum with the one factor of its terms that is written as a probability usually is."""
    for total in [part for part in walk(*step.sides) if part.op == "sum" or part.text == "sum"]:
        index, body = total.args[:2]
        factors = [x for x in (body.args if body.op == "mul" else [body]) if mentions(x, index)]
        weights = [x for x in factors if x.op == "probability" or head_of(x).text in (*DENSITIES, "w")]
        yield from ((total, weight) for weight in weights if len(weights) == 1)


def _of_weights(step: Relation, token: SourceToken, letters: Collection[str]) -> Iterator[Meaning]:
    """The entries of a probability vector add up to 1, if all the sums of a step have one whole range."""
    sums = [part for part in walk(*step.sides) if part.op == "sum" or part.text == "sum"] if letters else []
    for total in sums if len({part.args[2:] for part in sums}) == 1 else ():
        index, body, *over = total.args
        is_whole = over[0] == ONE and over[1].op == "sym" if over[1:] else is_over_all(total)
        terms = [x for x in walk(body) if (x.args[1:] if x.op == "call" else (*indices(x),)) == (index,)]
        for weight in dict.fromkeys(x for x in terms if is_whole and head_of(x).text in letters):
            mass = Relation("eq", total._replace(args=(index, weight, *over)), ONE)
            condition = f"the sum is over all the {plain_name(weight)}, which are a distribution"
            yield Meaning(condition, (mass, Relation("ge", weight, ZERO)), token)


def _of_counts(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """Sums over i that name no range have n terms, if that is the only count in the step."""
    parts = list(walk(*step.sides))
    bare = [x for x in parts if x.op == "total" and x.text == "sum" and not x.args[2].args and is_over_all(x)]
    counts = {x for x in parts if x.op == "sym" and x.text in COUNTS and not x.args} - bound_in(*step.sides)
    if len({x.args[0] for x in bare}) == len(counts) == 1 and bare[0].args[0].text in INDEX_LETTERS:
        (index, _, where), count = bare[0].args, counts.pop()
        law = Relation("eq", bare[0]._replace(args=(index, ONE, where)), count)
        yield Meaning(f"the sum over {index.text} has {count.text} terms", (law,), token)


def _of_a_form(kind: Node, token: SourceToken) -> Meaning:
    """The norm that a positive definite matrix gives."""
    inverse = kind.text.removesuffix("^{-1}") if kind.text.endswith("^{-1}") else f"{kind.text}^{{-1}}"
    own, dual = (rf"\|{x}\|_{{{text}}}" for x, text in (("x", kind.text), ("y", inverse)))
    laws = rf"{own}^2 = x^\top {kind.text} x", rf"|\langle x, y \rangle| \le {own} {dual}"
    return Meaning(f"‖·‖_{kind.text} is the norm of that positive definite matrix", laws_of(*laws), token)


def _of_a_total(norm: Node) -> Iterator[Relation]:
    """The triangle inequality for a sum, a mean or an integral."""
    head, total, kind = norm.args
    is_forward = total.op == "integral" and total.args[2] == ZERO and total.args[3].op == "num"
    if (
        is_forward
        or total.op in ("sum", "expect")
        or (total.op == "total" and total.text in ("sum", "integral"))
    ):
        each = norm._replace(args=(head, total.args[1], kind))
        yield Relation("le", norm, total._replace(args=(total.args[0], each, *total.args[2:])))


def _of_a_multiple(norm: Node, step: Relation) -> Iterator[Relation]:
    """A factor that stands in bars of its own is a number, and comes out of a norm."""
    head, multiple, kind = norm.args
    if multiple.op == "mul" and (size := node("abs", multiple.args[0])) in walk(*step.sides):
        rest = multiple._replace(args=multiple.args[1:]) if multiple.args[2:] else multiple.args[1]
        yield Relation("eq", norm, node("mul", size, norm._replace(args=(head, rest, kind))))


def _of_suprema(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """The sup norm of a function, or of a difference of two, bounds its values."""
    parts = list(dict.fromkeys(walk(*step.sides)))
    norms = [x for x in parts if head_of(x).text == "norm@@" and _SUPREMUM.fullmatch(x.args[2].text)]
    norms += [x for x in parts if x.op == "norm" and x.args[1:] == (node("oo"),)]
    for size in [x for x in parts if x.op == "abs"] if norms else ():
        values = [x for x in walk(size) if x.op == "call" and "@@" not in x.args[0].text]
        function = replaced(size.args[0], {value: value.args[0] for value in values})
        is_a_sum = all(x.op in ("add", "neg", "sym") for x in walk(function))
        if is_a_sum and len({x.args[1:] for x in values}) == 1 and len(values) == len(symbols(function)):
            for norm in [x for x in norms if x.args[x.op == "call"] == function]:
                yield Meaning("the sup norm bounds each value", (Relation("le", size, norm),), token)


def _of_slopes(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """A directional derivative, and the integral of a slope along a line."""
    for part in dict.fromkeys(walk(*step.sides)):
        if part.op == "call" and part.text == ";" and part.args[0].text.count("'") == 1:
            f = part.args[0]._replace(text=part.args[0].text.rstrip("'"))
            slope = node("inner", node("gradient", node("call", f, part.args[1])), part.args[2])
            condition = f"{f.text} is differentiable, and {f.text}'(x; v) is its slope at x along v"
            yield Meaning(condition, (Relation("eq", part, slope),), token)
        slope = part.args[1] if part.op == "integral" else ZERO
        if slope.op == "call" and slope.args[0].text.endswith("'") and slope.args[1:] == part.args[:1]:
            f = slope.args[0]._replace(text=slope.args[0].text[:-1])
            low, high = (node("call", f, end) for end in part.args[2:])
            rise = Relation("eq", part, node("add", high, node("neg", low)))
            if all(x.op != "oo" for x in walk(low, high)):
                yield Meaning(_OF_SLOPES["integral"][0].format(f.text), (rise,), token)
        condition, laws = _OF_SLOPES.get(part.op, ("", ()))
        for law in map(parsed, laws):
            values: Values = {}
            if matches(law.left, part, _LETTERS, values) and (value := instance(law.right, values)):
                yield Meaning(
                    condition.format(values[_LETTERS[0]].text), (Relation("eq", part, value),), token
                )


def _of_moments(step: Relation, token: SourceToken) -> Iterator[Meaning]:
    """The mean, variance or covariance that a Greek letter names by its subscript."""
    means = [part for part in walk(*step.sides) if part.op in AVERAGES and part.op != "probability"]
    inside = {*symbols(*[arg for mean in means for arg in mean.args[1:]])} - bound_in(*step.sides)
    for name in symbols(*step.sides) if len({mean.args[0] for mean in means}) == 1 else ():
        of = [x for index in indices(name) for x in (index.args if index.op == "mul" else [index])]
        op = _MOMENTS.get((letter(name), len(of)))
        if op and all(x in inside and not x.args for x in of) and not is_raised(name):
            named = node("pow", name, _TWO) if (letter(name), len(of)) == ("sigma", 1) else name
            law = Relation("eq", named, node(op, means[0].args[0], *of))
            yield Meaning(
                f"{plain_name(name)} is the usual moment of what its subscript names", (law,), token
            )


def is_a_divergence(tree: Node) -> bool:
    """Whether it is Kullback and Leibler's."""
    return tree.op == "call" and len(tree.args) == 3 and bool(_DIVERGENCE.fullmatch(plain_name(tree.args[0])))


def _of_divergences(calls: list[Node], token: SourceToken) -> Iterator[Meaning]:
    for call in filter(is_a_divergence, calls):
        if len({x.text[:1] == "," for x in call.args[1:]}) > 1:
            continue  # A joint density is no distribution of one of its variables.
        same = call._replace(args=(call.args[0], POINTS[0], POINTS[0]))
        laws = Relation("ge", call, ZERO), Relation("eq", same, ZERO)
        yield Meaning(
            "KL is the divergence between two distributions", laws, token, _normalised(*call.args[1:])
        )


@lru_cache(maxsize=1 << 12)
def _indexed_vectors(fact: Relation) -> list[Node]:
    return [x for x in symbols(*fact.sides) if x.args and is_bold(x)]


def of_spellings(facts: Sequence[Relation], token: SourceToken) -> Iterator[Meaning]:
    """Beside vectors x^k, an x_i that the text never gives a value is the same sequence."""
    vectors = [x for fact in facts for x in _indexed_vectors(fact)]
    counted = [x for x in vectors if [i.op for i in indices(x)] == ["sym"]]
    raised = {x.text for x in counted if is_raised(x)}
    raised -= {x.text for x in vectors if len(x.args) > 1}
    raised -= {
        fact.left.text
        for fact in facts
        if fact.op == "eq" and fact.left in counted and not is_raised(fact.left)
    }
    for x in {x.text: x for x in counted if x.text in raised and not is_raised(x)}.values():
        other = x._replace(args=(x.args[0]._replace(op="upper"),))
        index = indices(x)[0].text
        yield Meaning(
            f"{letter(x)}_{index} is meant to be {letter(x)}^{index}", (Relation("eq", x, other),), token
        )


def of_smoothness(step: Relation, usual: Sequence[Relation], token: SourceToken) -> Iterator[Meaning]:
    """Where a step bounds the q-norm of a gradient by a p-norm, a smooth function is smooth in those."""
    norms = [[x for x in walk(side) if x.op == "norm"] for side in step.sides]
    orders = [some[0].args[1] for some in norms if len(some) == 1 and len(some[0].args) == 2]
    if step.op != "le" or tuple(orders) not in _CONJUGATES:
        return
    for law in [law for law in usual if law.op == "le" and law.right.op == "mul"]:
        sizes = [x.args[x.op == "call"] for x in (law.left, law.right.args[-1]) if _is_a_norm(x)]
        if len(sizes) == 2 and sizes[0].op == "add" and sizes[0].args[0].op == "gradient":
            slopes, distance = (node("norm", x, order) for x, order in zip(sizes, orders, strict=True))
            relation = Relation("le", slopes, node("mul", *law.right.args[:-1], distance))
            yield Meaning("the smoothness is in the norms of this step, which are dual", (relation,), token)


def _is_a_norm(tree: Node) -> bool:
    return tree.op == "norm" or head_of(tree).text == "norm@@"


def of_optima(facts: Sequence[Relation], token: SourceToken, remarks: Remarks) -> Iterator[Meaning]:
    """Beside a value f(x*), an f* that no equation defines is that value."""
    starred = [fact for fact in facts if any("star" in key for key in keys_of(fact))]
    parts = dict.fromkeys(walk(*[side for fact in starred for side in fact.sides]))
    defined = {fact.left for fact in starred if fact.op == "eq"}
    for value in parts:
        if (name := optimum_named(value)) and name in parts and name not in defined:
            if _is_no_optimum(name, value.args[1], remarks):
                continue
            condition = f"{name.text} is the value of {value.args[0].text} at {value.args[1].text}"
            yield Meaning(condition, (Relation("eq", name, value),), token)


def of_iterates(
    step: Relation, token: SourceToken, named: Collection[Node], remarks: Remarks
) -> Iterator[Meaning]:
    """Beside a point x_k or x*, an f_k or f* that nothing defines is the value of the function f there."""
    parts = list(dict.fromkeys(walk(*step.sides))) if remarks.is_a_function("f") else []
    points, defined = [x for x in parts if x.op == "sym" and x.text[0] in "xw"], set(map(kin, named))
    for written in parts:
        is_raised = written.op == "pow" and written.args[0] == _F  # No f^1 is a power, if f is a function.
        name = _F._replace(args=(node("upper", written.args[1]),)) if is_raised else written
        if name.op == "sym" and name != _F and name.text in ("f", "fstar") and kin(name) not in defined:
            at = [x for x in points if x.args == name.args and ("star" in x.text) == ("star" in name.text)]
            if len(at) == 1 and not _is_no_optimum(name, at[0], remarks):
                condition = f"{plain_name(name)} is the value of f at {plain_name(at[0])}"
                yield Meaning(condition, (Relation("eq", written, node("call", _F, at[0])),), token)


def _is_no_optimum(name: Node, point: Node, remarks: Remarks) -> bool:
    return remarks.says(point, "local", "stationary", "critical") or remarks.says(name, "lower")


def of_notation(step: Relation, token: SourceToken, weights: Collection[str]) -> Iterator[Meaning]:
    """The laws of the norms, entries, eigenvalues and projections in a step."""
    if all(part.op in _ARITHMETIC for part in walk(*step.sides)):
        return
    calls = [part for part in walk(*step.sides) if part.op == "call"]
    yield from _of_entries(step, token)
    yield from _of_totals(step, token)
    yield from _of_weights(step, token, weights)
    yield from _of_counts(step, token)
    yield from _of_slopes(step, token)
    yield from _of_suprema(step, token)
    yield from _of_moments(step, token)
    yield from _of_divergences(calls, token)
    for call in [call for call in calls if call.args[0] == symbol("Ncal") and call.text in ("| ,", "; ,")]:
        point, mean, variance = call.args[1:]
        if variance.op == "pow" and variance.args[1] == _TWO and not any(map(is_bold, symbols(call))):
            relations = laws_of(_NORMAL_DENSITY, c=call, u=point, m=mean, v=variance)
            yield Meaning("N is the normal density of a number, with its mean and variance", relations, token)
    for call in [call for call in calls if call.args[0].text == "lambda" and len(call.args) == 2]:
        for end in [x.text for x in indices(call.args[0]) if x.text in _RAYLEIGH]:
            relations = laws_of(_RAYLEIGH[end], c=call, A=call.args[1])
            yield Meaning(f"λ_{end} is an extreme eigenvalue of a symmetric matrix", relations, token)
    for kind in dict.fromkeys(call.args[2] for call in calls if call.args[0].text == "norm@@"):
        named = {parsed(_NORM[0]).left.args[2]: kind}
        laws = [Relation(r.op, *[filled(side, named) for side in r.sides]) for r in laws_of(*_NORM)]
        own = [call for call in calls if call.args[2:] == (kind,)]
        laws += [law for call in own for law in (*_of_a_total(call), *_of_a_multiple(call, step))]
        yield Meaning(f"‖·‖_{kind.text} is a norm", tuple(laws), token)
        if _MATRIX.fullmatch(kind.text):
            yield _of_a_form(kind, token)
        if kind.text == "*":
            yield Meaning("‖·‖_* is the dual norm", laws_of(_DUAL_NORM), token)
        if orders := _INDUCED.fullmatch(kind.text):
            law = rf"\|x y\|_{{{orders[2]}}} \le \|x\|_{{{kind.text}}} \|y\|_{{{orders[1]}}}"
            yield Meaning(
                f"‖·‖_{{{kind.text}}} is the operator norm, from the first to the second", laws_of(law), token
            )
    for head in dict.fromkeys(call.args[0] for call in calls if len(call.args) == 2):
        is_onto_a_set = all(map(is_capital, [x for script in head.args for x in script.args]))
        if head.text in _PROJECTIONS and is_onto_a_set and len(head.args) < 2:
            condition = f"{head.text.rstrip('@')} is the projection onto a convex set, {IN_THE_SET}"
            yield Meaning(
                condition,
                laws_of(*_PROJECTION, f=head),
                token,
                tuple((key_of(x), Trait.NONCONVEX) for x in indices(head)),
            )
