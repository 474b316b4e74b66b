"""Sums, integrals, limits, derivatives and means as terms.

In the `finite` style an integral is a finite weighted sum, a series is a partial sum, and a mean is the
average of a finite population. The kernel's normal form knows that those are linear. An identity that holds
for all of them passes to the limit, wherever the integrals, series and means converge absolutely.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofbook.documents.algebra import UNIT, Value, sort_of_shape
from proofbook.documents.names import Draw, Scope, plain_name
from proofbook.documents.nodes import AVERAGES, Node, bound_in, is_name, node, replaced, symbol, symbols, walk
from proofbook.documents.relations import Relation
from proofbook.documents.source.tokens import Unread
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.latex import to_latex as latex
from proofbook.language.latex_names import name_to_latex
from proofbook.language.terms import Term, lam, make, substitute, var

if TYPE_CHECKING:
    from proofbook.documents.translation import Translator

INTEGRALS = "each integral converges absolutely (checked for every finite weighted sum in its place)"
SERIES = "each series converges (checked for every partial sum in its place)"
SETS = "each sum over a set converges absolutely (checked for every finite set)"
MEANS = "each expectation exists (checked for the average over every finite population)"


def value(translator: Translator, tree: Node, scope: Scope) -> Value:
    if tree.op in AVERAGES:
        return _average(translator, tree, scope)
    builders = {"integral": _integral, "total": _integral, "derivative": _derivative, "limit": _limit}
    return builders.get(tree.op, _series)(translator, tree, scope)


def _opened(
    translator: Translator, tree: Node, scope: Scope, sort: s.Sort, is_row: bool = False
) -> tuple[Term, Value]:
    """A variable that nothing else uses, and the body in terms of it."""
    written, names = tree.args[0], translator.names
    shadowed = scope.bound.get(written)
    x = names.variable(("bound", written, shadowed and shadowed.term), plain_name(written), sort)
    return x, translator.value(tree.args[1], Scope({**scope.bound, written: Value(x, is_row)}, scope.draws))


def _shown(value: Value, text: str) -> Value:
    return value._replace(term=Term("named", (value.term,), text))


def _operand(term: Term) -> str:
    return rf"\left({latex(term)}\right)" if term.op in ("add", "sub", "neg") else latex(term)


def _count(translator: Translator, key: object, name: str, hidden: list[Term]) -> Term:
    return translator.names.applied(("count", key), name, s.INT, hidden)


def _series(translator: Translator, tree: Node, scope: Scope) -> Value:
    low, high = (translator.number(limit, scope) for limit in tree.args[2:])
    k, body = _opened(translator, tree, scope, s.INT)
    if tree.op == "product":
        return Value(b.Product(translator.algebra.number(body), k, low, high))
    if high != b.OO or low.sort != s.INT or not translator.style.finite:
        return body._replace(term=b.Sum(body.term, k, low, high))
    translator.names.notes[SERIES], translator.has_stand_ins = None, True
    partial = body._replace(
        term=b.Sum(body.term, k, low, low + _count(translator, "series", "N_terms", []) - 1)
    )
    return _shown(partial, rf"\sum_{{{latex(k)}={latex(low)}}}^{{\infty}} {_operand(body.term)}")


def _integral(translator: Translator, tree: Node, scope: Scope) -> Value:
    """Also a sum over a set, whose weights are 1."""
    names, written, where = translator.names, tree.args[0], tree.args[2:]
    shape = names.shape(written, (written,))
    x, body = _opened(translator, tree, scope, sort_of_shape(*shape), shape[0] == UNIT != shape[1])
    limits = [translator.number(limit, scope) for limit in where] if tree.op == "integral" else []
    if limits and not translator.style.finite:
        return Value(b.Integral(translator.algebra.number(body), x, *limits))
    is_sum = not limits and where[0].text.startswith(r"\sum")
    names.notes[SETS if is_sum else INTEGRALS] = None
    translator.has_stand_ins |= not is_sum
    # With no limits, the variable's name is all that tells one domain from another.
    key = (where, written if not limits else None)
    hidden = [term for limit in where for term in translator.varying(limit, scope)]
    hidden += [
        term
        for limit in limits
        for term in sorted(limit.free, key=hash)
        if term in [d.outcome for d in scope.draws]
    ]
    k = names.variable(("node", x), "k", s.INT)
    point = names.applied(("point", key), x.name, x.sort, [*hidden, k])
    if limits and not (
        limits[0].op == "num" and limits[0].data >= 0 and limits[1].op != "neg" and limits[1] != b.MINUS_OO
    ):
        translator.signed.add(point.args[0])
    summand = substitute(body.term, {x: Term("named", (point,), latex(x))})
    if not is_sum:
        summand = names.applied(("weight", key), "weight", s.REAL, [*hidden, k]) * summand
    total = body._replace(term=b.Sum(summand, k, 1, _count(translator, key, "N_points", hidden)))
    if is_sum:
        return _shown(total, f"{where[0].text} {_operand(body.term)}")
    sign = rf"\int_{{{latex(limits[0])}}}^{{{latex(limits[1])}}}" if limits else where[0].text
    return _shown(total, rf"{sign} {_operand(body.term)} \, \mathrm{{d}}{latex(x)}")


def _is_known_in(translator: Translator, body: Node, variable: Node) -> bool:
    """Whether the body is a formula in the variable, with no unknown function of it."""
    varying = Scope({variable: Value(b.ZERO)})
    for part in walk(body):
        hides = part.op in ("call", "opaque", "total", *AVERAGES) or (part.op == "sym" and part != variable)
        if hides and translator.varying(part, varying):
            return False
    return True


def _limit(translator: Translator, tree: Node, scope: Scope) -> Value:
    point = translator.number(tree.args[2], scope)
    x, body = _opened(translator, tree, scope, s.REAL)
    if body.is_number and _is_known_in(translator, tree.args[1], tree.args[0]) and x in body.term.free:
        return Value(b.Limit(body.term, x, point))
    translator.has_stand_ins = True
    return translator.opaque(
        tree, rf"\lim_{{{latex(x)} \to {latex(point)}}} {_operand(body.term)}", scope, body
    )


def _derivative(translator: Translator, tree: Node, scope: Scope) -> Value:
    written, operand, *at = tree.args
    variable = written if written.op == "sym" else symbol("t@")
    operand = replaced(operand, {written: variable})
    point = translator.value(at[0] if at else written, scope)
    others = [x for x in symbols(operand) if x != variable and x not in scope.bound]
    is_plain = point.is_number and not is_name(node("derivative", variable, operand))
    if is_plain and _is_known_in(translator, operand, variable) and not set(others) & set(symbols(written)):
        x, body = _opened(translator, node("derivative", variable, operand), scope, s.REAL)
        if body.is_number and x in body.term.free:
            for other in others:
                if not translator.names.declared.mentions(other) and other not in bound_in(operand):
                    translator.names.notes[f"{plain_name(other)} does not depend on {point.term}"] = None
            return Value(make("derivative", lam(x, body.term), point.term))
    translator.has_stand_ins = True
    body = translator.value(tree.args[1], scope)
    if not (point.is_number or body.is_number):
        raise Unread("the derivative of one array by another is not read")
    text = rf"\frac{{\partial}}{{\partial {latex(point.term)}}} {_operand(body.term)}"
    return translator.opaque(tree, text, scope, body if point.is_number else point)


def _draw(translator: Translator, law: Node, scope: Scope) -> tuple[Draw, Scope, Term]:
    """An outcome, the scope in which it is drawn, and the size of the population or else the law."""
    names = translator.names
    tag = "" if not law.args else names.variable(("law", law), plain_name(law) or "_law", s.REAL).name
    outer = tuple(draw for draw in scope.draws if draw.law != law)
    parameters = translator.varying(law, scope)
    if translator.style.finite:
        outcome = names.variable(("outcome", len(scope.draws), scope.draws[-1:]), "k", s.INT)
        measure = _count(translator, law, "N_population" + tag, [])
        parameters += [draw.outcome for draw in outer]
    elif parameters or outer:
        raise Unread("an expectation under a law that varies is read only as a finite average")
    else:
        outcome, measure = OUTCOME, var("Pr" + tag, AMBIENT.sort)
    draw = Draw(law, outcome, tag and "_" + tag.lstrip("_"), tuple(parameters))
    return draw, Scope(scope.bound, (*outer, draw)), measure


def almost_surely(translator: Translator, given: Relation, scope: Scope) -> Term:
    draw, inner, measure = _draw(translator, node("law"), scope)
    statement = translator.relation(given, inner)
    if translator.style.finite:
        return b.ForAll(draw.outcome, b.Implies(b.between(draw.outcome, 1, measure), statement))
    return b.Almost(statement, draw.outcome, measure)


def _average(translator: Translator, tree: Node, scope: Scope) -> Value:
    law, *operands = tree.args
    draw, inner, measure = _draw(translator, law, scope)
    values = [translator.value(operand, inner) for operand in operands]

    def mean(term: Term) -> Term:
        if translator.style.finite:
            return b.Sum(term, draw.outcome, 1, measure) / measure
        return b.Expect(term, draw.outcome, measure)

    head = {"expect": r"\mathbb{E}", "variance": r"\operatorname{Var}", "covariance": r"\operatorname{Cov}"}[
        tree.op
    ]
    head += f"_{{{name_to_latex(draw.tag[1:])}}}" if draw.tag else ""
    shown = [latex(v.term) for v in values]
    text = rf"{head}\left[{', '.join(shown)}\right]"
    if translator.style.finite:
        translator.names.notes[MEANS] = None
    if tree.op == "expect":
        found = values[0]._replace(term=mean(values[0].term))
        return _shown(found, text) if translator.style.finite else found
    first, second = (v.term - mean(v.term) for v in (values * 2)[:2])
    if s.is_matrix(first.sort) or first.sort.kind != second.sort.kind and s.is_array(first.sort):
        raise Unread(f"the {tree.op} of a matrix is not read")
    return _shown(Value(mean(b.outer(first, second) if s.is_array(first.sort) else first * second)), text)
