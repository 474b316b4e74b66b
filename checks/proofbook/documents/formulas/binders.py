"""Sums, maxima, integrals, limits, derivatives and means as terms.

In the `finite` style an integral is a finite weighted sum, a series is a partial sum, and a mean is the
average of a finite population. The kernel's normal form knows that those are linear. An identity that holds
for all of them passes to the limit, wherever the integrals, series and means converge absolutely.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod

from proofbook.documents.formulas.algebra import UNIT, Value, sort_of_shape
from proofbook.documents.formulas.detached import first_detached
from proofbook.documents.formulas.gradients import gradient_of
from proofbook.documents.formulas.names import Draw, Enclosure, Names, is_counter
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    NO_LAW,
    ZERO,
    Node,
    bound_in,
    indices,
    is_capital,
    is_name,
    mentions,
    node,
    plain_name,
    replaced,
    symbol,
    symbols,
    walk,
)
from proofbook.documents.source.tokens import Unread
from proofbook.language import build as b
from proofbook.language import randomness, vocabulary
from proofbook.language import sorts as s
from proofbook.language.background import OUTCOME
from proofbook.language.extended_limits import LimitPoint, limit
from proofbook.language.latex import to_latex as latex
from proofbook.language.latex_names import name_to_latex
from proofbook.language.spelling import PLAIN_TEXT
from proofbook.language.terms import Term, lam, make, num, substitute

INTEGRALS = "each integral converges absolutely (checked for every finite weighted sum in its place)"
SERIES = "each series converges (checked for every partial sum in its place)"
SETS = "each sum, product or supremum over a set exists (checked for every finite set)"
MEANS = "each expectation exists (checked for the average over every finite population)"
WORKED_OUT = (
    "a gradient is the one that is shown (it was worked out before the proof, which does not check it)"
)
STATEMENTS = ("rel", "and", "or", "not", "event", "some", "every")
_HEADS = {"expect": r"\mathbb{E}", "variance": r"\operatorname{Var}", "covariance": r"\operatorname{Cov}"}
_HEADS |= {"probability": r"\mathbb{P}", "sum": r"\sum", "product": r"\prod", "max": r"\sup", "min": r"\inf"}
_PLAIN_MEANS = {"expect": "E", "variance": "Var", "covariance": "Cov", "probability": "P"}
_OVER_INTEGERS = {"product": b.Product, "maximum": vocabulary.maximum, "minimum": vocabulary.minimum}
_OVER_INTEGERS |= {"max": vocabulary.maximum, "min": vocabulary.minimum}


class Binders(ABC):
    """The half of a translator that opens binders. `stand_ins` are replaced by something more general."""

    def __init__(self, names: Names) -> None:
        self.names, self.algebra, self.style = names, names.algebra, names.style
        self.signed: set[Term] = set()
        self.stand_ins: dict[str, None] = {}
        if detached := first_detached(names):
            if self.style.strict:
                raise Unread(detached)
            self.stand_ins[detached] = None

    @abstractmethod
    def value(self, tree: Node, scope: Enclosure) -> Value:
        """The term for a tree."""

    @abstractmethod
    def statement(self, tree: Node, scope: Enclosure) -> Term:
        """The term for a relation or an event."""

    def number(self, tree: Node, scope: Enclosure) -> Term:
        """The term for a tree that must be a number."""
        return self.algebra.number(self.value(tree, scope))

    def opaque(
        self, tree: Node, text: str, scope: Enclosure, like: Value | None = None, plain: str = ""
    ) -> Value:
        """An unknown, which may depend on anything that varies round it. `text` is its LaTeX."""
        self.stand_ins[text] = None
        hidden = self.varying(tree, scope) + [
            t for draw in scope.draws for t in (*draw.parameters, draw.outcome)
        ]
        if self.names.is_one_space and (scope.is_averaged or any(map(self.names.is_random, symbols(tree)))):
            hidden.append(OUTCOME)
        sort = s.REAL if like is None else s.widen(like.term.sort)
        key = (tree, *[draw.tag for draw in scope.draws])
        term = self.names.applied(key, plain_name(tree)[:12].lstrip("0123456789") or "unknown", sort, hidden)
        return Value(
            written_as(term, text, plain or text.replace("\\", "")), like is not None and like.is_row
        )

    def note_if_constant(self, name: Node, term: Term, scope: Enclosure) -> None:
        """Under a mean, nothing is constant in silence."""
        outcomes = {OUTCOME, *[draw.outcome for draw in scope.draws]}
        if scope.is_averaged and outcomes.isdisjoint(term.free) and not randomness.is_random(term):
            self.names.constants[name] = None
            self.names.notes[f"{plain_name(name)} is constant under the expectation"] = None

    def varying(self, tree: Node, scope: Enclosure) -> list[Term]:
        """The bound variables on which a tree may depend, by name: their nesting must not matter."""
        inside = [part for part in walk(tree, scripts=True) if part.op in ("sym", "call")]
        is_unparsed = any(part.op in ("opaque", "label") for part in walk(tree, scripts=True))
        return [
            value.term
            for bound, value in sorted(scope.bound.items(), key=lambda item: item[0].text)
            if mentions(tree, bound)
            or any(self.names.depends(x, bound) or (is_unparsed and x.text == bound.text) for x in inside)
        ]

    def bound(self, tree: Node, scope: Enclosure) -> Value:
        """The term for a binder or a mean."""
        if tree.op in AVERAGES:
            return self._mean(tree, scope) if self.names.is_one_space else self._average(tree, scope)
        is_extreme = (tree.text or tree.op) in ("max", "min", "sup", "inf")
        if is_extreme and not self.style.strict and self._hides_its_variable(tree):
            over = name_to_latex(plain_name(tree.args[0]))
            return self.opaque(tree, rf"\operatorname{{{tree.text or tree.op}}}_{{{over}}} (\cdot)", scope)
        if tree.op in ("integral", "total"):
            return self._total(tree, scope)
        if tree.op in ("derivative", "slope"):
            return self._derivative(tree, scope)
        if tree.op in ("sup", "inf"):
            return self._supremum(tree, scope)
        if tree.op == "limit":
            return self._limit(tree, scope)
        if tree.op == "operator":
            x, body = self._opened(tree, scope, self._sort_of(tree.args[0]))
            return self.opaque(
                tree,
                rf"\operatorname{{{tree.text}}}_{{{latex(x)}}} {_operand(body.term)}",
                scope,
                Value(x) if "arg" in tree.text else body,
                f"{tree.text}({body.term} over {x})",
            )
        return self._series(tree, scope)

    def _hides_its_variable(self, extremum: Node) -> bool:
        """Nobody takes the extremum of a constant, so a bare name under one depends on its variable."""
        variable, body = extremum.args[:2]
        body = body.args[0] if body.op == "where" else body
        return bool(symbols(body)) and not self.varying(body, Enclosure({variable: Value(b.ZERO)}))

    def entered(
        self, tree: Node, scope: Enclosure, sort: s.Sort, is_row: bool = False
    ) -> tuple[Term, Enclosure]:
        """A variable that nothing else uses, and the scope in which it stands for the binder's."""
        written = tree.args[0]
        x = self.names.variable((written,), plain_name(written), sort)
        return x, Enclosure({**scope.bound, written: Value(x, is_row)}, scope.draws, scope.is_averaged)

    def _opened(self, tree: Node, scope: Enclosure, sort: s.Sort, is_row: bool = False) -> tuple[Term, Value]:
        x, inner = self.entered(tree, scope, sort, is_row)
        return x, self.value(tree.args[1], inner)

    def _sort_of(self, written: Node) -> s.Sort:
        return sort_of_shape(*self.names.shape(written, (written,)))

    def _count(self, key: object, name: str, hidden: list[Term]) -> Term:
        return self.names.applied(("count", key), name, s.INT, hidden)

    def _series(self, tree: Node, scope: Enclosure) -> Value:
        low, high = (self.number(limit, scope) for limit in tree.args[2:])
        k, body = self._opened(tree, scope, s.INT)
        if tree.op == "product" and not body.is_number and not self.style.strict:
            self.algebra.square(body)
            text = rf"\prod_{{{latex(k)}={latex(low)}}}^{{{latex(high)}}} {_operand(body.term)}"
            return self.opaque(tree, text, scope, body, f"Product({body.term}, ({k}, {low}, {high}))")
        if tree.op != "sum":
            return Value(_OVER_INTEGERS[tree.op](self.algebra.number(body), k, low, high))
        if high != b.OO or low.sort != s.INT or not self.style.finite:
            return body._replace(term=b.Sum(body.term, k, low, high))
        self.names.notes[SERIES] = self.stand_ins["a series"] = None
        partial = body._replace(term=b.Sum(body.term, k, low, low + self._count("series", "N_terms", []) - 1))
        text = rf"\sum_{{{latex(k)}={latex(low)}}}^{{\infty}} {_operand(body.term)}"
        return _shown(partial, text, f"Sum({body.term}, ({k}, {low}, oo))")

    def _supremum(self, tree: Node, scope: Enclosure) -> Value:
        is_whole = self.names.declared.says(tree.args[0], "integer")
        x, inner = self.entered(tree, scope, s.INT if is_whole else self._sort_of(tree.args[0]))
        body, where = tree.args[1].args
        return Value(make(tree.op, lam(x, self.statement(where, inner)), lam(x, self.number(body, inner))))

    def _total(self, tree: Node, scope: Enclosure) -> Value:
        """An integral, or a sum, a product or a supremum over a set."""
        names, written, where = self.names, tree.args[0], tree.args[2:]
        kind = tree.text or "integral"
        shape = names.shape(written, (written,))
        sort = s.INT if is_counter(tree) else sort_of_shape(*shape)
        x, body = self._opened(tree, scope, sort, shape[0] == UNIT != shape[1])
        limits = [self.number(limit, scope) for limit in where] if tree.op == "integral" else []
        if limits and not self.style.finite:
            return Value(b.Integral(self.algebra.number(body), x, *limits))
        names.notes[INTEGRALS if kind == "integral" else SETS] = None
        if kind == "integral" or self.style.strict:
            self.stand_ins["an integral" if kind == "integral" else "a set"] = None
        # With no set, the variable's name is all that tells one domain from another.
        key = (where, None if limits or r"\bullet" in where[0].text else written)
        hidden = [term for limit in where for term in self.varying(limit, scope)]
        hidden += [
            draw.outcome for draw in scope.draws if any(draw.outcome in limit.free for limit in limits)
        ]
        for whole_set in [y for y in where[0].args if is_capital(y)] if not limits else ():
            draws = [draw for draw in scope.draws if names.randomness.is_drawn(whole_set, draw.law)]
            hidden += [draw.outcome for draw in draws]
            if names.is_one_space and names.randomness.is_drawn(
                whole_set, [*names.randomness.laws, NO_LAW][0]
            ):
                hidden.append(OUTCOME)
            elif not draws:
                self.note_if_constant(whole_set, b.ZERO, scope)
        k = names.variable(("node", x), "k", s.INT)
        if limits and s.INFINITE not in (limits[0].sort, limits[1].sort):
            return self._riemann_sum(body, x, k, *limits)
        point = names.applied(("point", key, x.sort.kind), x.name, x.sort, [*hidden, k])
        if limits and not (
            limits[0].op == "num" and limits[0].data >= 0 and limits[1].op not in ("neg", "minus_oo")
        ):
            self.signed.add(point.args[0])
        each = substitute(body.term, {x: Term("named", (point,), latex(x))})
        if kind == "integral":
            each = abs(names.applied(("weight", key), "weight", s.REAL, [*hidden, k])) * each
        elif kind != "sum":
            self.algebra.number(body)
        whole = body._replace(
            term=_OVER_INTEGERS.get(kind, b.Sum)(each, k, 1, self._count(key, "N_points", hidden))
        )
        script = f"_{{{latex(limits[0])}}}^{{{latex(limits[1])}}}" if limits else where[0].text
        script = (
            script.replace(r"\bullet", latex(x)) if script.startswith("_{") and script.endswith("}") else ""
        )
        if kind != "integral":
            text = f"{_HEADS[kind]}{script or f'_{{{latex(x)}}}'} {_operand(body.term)}"
            return _shown(whole, text, f"{_HEADS[kind][1:]}({body.term} over {_plain_set(script) or x})")
        text = rf"\int{script} {_operand(body.term)} \, \mathrm{{d}}{latex(x)}"
        over = f"({x}, {limits[0]}, {limits[1]})" if limits else x
        return _shown(whole, text, f"Integral({body.term}, {over})")

    def _riemann_sum(self, body: Value, x: Term, k: Term, low: Term, high: Term) -> Value:
        count = self._count("parts", "N_points", [])
        width = (high - low) / count
        each = substitute(body.term, {x: low + (k - num(1, 2)) * width})
        text = rf"\int_{{{latex(low)}}}^{{{latex(high)}}} {_operand(body.term)} \, \mathrm{{d}}{latex(x)}"
        plain = f"Integral({body.term}, ({x}, {low}, {high}))"
        return _shown(body._replace(term=width * b.Sum(each, k, 1, count)), text, plain)

    def _is_known_in(self, body: Node, variable: Node) -> bool:
        """Whether the body is a formula in the variable, with no unknown function of it."""
        varying = Enclosure({variable: Value(b.ZERO)})
        for part in walk(body):
            hides = part.op in ("call", "opaque", "total", *AVERAGES) or (
                part.op == "sym" and part != variable
            )
            if hides and self.varying(part, varying):
                return False
        return True

    def _limit(self, tree: Node, scope: Enclosure) -> Value:
        variable, operand, end = tree.args
        varying = Enclosure({variable: Value(b.ZERO)})
        fixed = [x for x in operand.args if operand.op == "add" and not self.varying(x, varying)]
        if 0 < len(fixed) == len(operand.args) - 1 and not self._is_known_in(operand, variable):
            # The limit is an unknown, of which this law would be lost.
            self.names.notes["each limit exists"] = None
            rest = next(x for x in operand.args if x not in fixed)
            return self.value(node("add", tree._replace(args=(variable, rest, end)), *fixed), scope)
        point = self.number(end, scope)
        x, body = self._opened(tree, scope, s.INT if tree.args[0] in self.names.counters else s.REAL)
        if (
            body.is_number
            and x.sort == s.REAL
            and self._is_known_in(tree.args[1], tree.args[0])
            and x in body.term.free
        ):
            return Value(limit(LimitPoint(lam(x, body.term), point, tree.text)))
        side = f"^{tree.text}" if tree.text else ""
        text = rf"\lim_{{{latex(x)} \to {latex(point)}{side}}} {_operand(body.term)}"
        return self.opaque(tree, text, scope, body, f"Limit({body.term}, {x}, {point}{tree.text})")

    def _derivative(self, tree: Node, scope: Enclosure) -> Value:
        written, operand, *at = tree.args
        point = self.value(at[0] if at else written, scope)
        if point.is_number and (found := self.along(tree, scope, None)):
            return found
        if point.term.sort.kind == "vector" and (found := self._gradient_of(tree, point, scope)):
            return found
        body = self.value(operand, scope)
        text = rf"\frac{{\partial}}{{\partial {latex(point.term)}}} {_operand(body.term)}"
        plain = f"Derivative({body.term}, {point.term})"
        if not (point.is_number or body.is_number):
            rows, columns = (self.algebra.dimension((tree, side)) for side in range(2))
            like = Value(Term("zero", (), sort_of_shape(rows, columns)), rows == UNIT != columns)
            return self.opaque(tree, text, scope, like, plain)
        return self.opaque(tree, text, scope, body if point.is_number else point, plain)

    def _gradient_of(self, tree: Node, point: Value, scope: Enclosure) -> Value | None:
        """Of a formula that is written out, or of a sum of such formulas and of named functions."""
        written, operand, *at = tree.args
        if written.op != "sym" or self.style.strict:
            return None
        if operand.op in ("add", "neg") and not self._is_known_in(operand, written):
            terms = [self._gradient_of(node(tree.op, written, x, *at), point, scope) for x in operand.args]
            found = [term.term for term in terms if term]
            total = -found[0] if found and operand.op == "neg" else b.total(found)
            return point._replace(term=total) if len(found) == len(terms) else None
        if operand.op == "call" and operand.args[1:] == (written,) and not mentions(operand.args[0], written):
            there = replaced(operand, {written: at[0]}) if at else operand
            return None if "@@" in operand.args[0].text else self.value(node("gradient", there), scope)
        if not self._is_known_in(operand, written):
            return None
        x, body = self._differentiated(written, operand, point.term, scope)
        slope = gradient_of(body.term, x) if body.is_number else None
        if slope is None:
            return None
        self.names.notes[WORKED_OUT] = None
        return point._replace(term=substitute(slope, {x: point.term}))

    def _differentiated(
        self, variable: Node, operand: Node, point: Term, scope: Enclosure, term: Node | None = None
    ) -> tuple[Term, Value]:
        """A variable like the point, and the operand in it. Its other symbols are held fixed."""
        x, body = self._opened(node("derivative", variable, operand), scope, s.widen(point.sort))
        for other in symbols(operand) if body.is_number and x in body.term.free else ():
            is_free = other != variable and other not in scope.bound and other not in bound_in(operand)
            is_free &= term is None or (other.text != term.text and other not in indices(term))
            if is_free and not self.names.declared.mentions(other):
                self.names.held_fixed[other] = None
                varied = plain_name(term or variable) if term or "@" not in variable.text else point
                self.names.notes[f"{plain_name(other)} does not depend on {varied}"] = None
        return x, body

    def _with_one_term_moved(self, term: Node, kin: list[Node], operand: Node) -> Node | None:
        """For a derivative in w_j of a sum over the w_i: each w_i, plus t if i is j."""
        if not all(
            self.names.is_member(x) and len(indices(x)) == 1 for x in (term, *kin)
        ) or self.names.arrays.is_array(term):
            return None
        others = [x for x in walk(operand) if x.op in ("sym", "call") and x not in kin]
        if any(x.op == "call" or self.names.depends(x, y) for x in others for y in (term, symbol(term.text))):
            return None
        if indices(term)[0] in bound_in(operand):
            return None  # The sum hides the j that is meant.

        def moved(x: Node) -> Node:
            is_it = node("indicator", Node("rel", (*indices(x), *indices(term)), "eq"))
            return node("add", x, symbol("t@") if x == term else node("mul", symbol("t@"), is_it))

        return replaced(operand, {x: moved(x) for x in kin})

    def along(
        self, tree: Node, scope: Enclosure, direction: Term | None, term: Node | None = None
    ) -> Value | None:
        """The derivative of a formula that is written out: in a number, a `term` or a direction."""
        written, operand, *at = tree.args
        variable = written if written.op == "sym" else symbol("t@")
        kin = [x for x in walk(operand) if x.op == "sym" and x.text == written.text and written.args]
        if any(mentions(x, i) for x in kin for i in bound_in(operand)):
            moved = None if at or direction is not None else self._with_one_term_moved(written, kin, operand)
            return moved and self.along(node(tree.op, symbol("t@"), moved, ZERO), scope, None, written)
        operand = replaced(operand, {written: variable})
        others = [x for x in symbols(operand) if x != variable and x not in scope.bound]
        if is_name(node("derivative", variable, operand)) or not self._is_known_in(operand, variable):
            return None
        if set(others) & set(symbols(written)):
            return None
        point = self.value(at[0] if at else written, scope).term
        x, body = self._differentiated(variable, operand, point, scope, term)
        if not body.is_number or x not in body.term.free:
            return None
        if direction is None:
            return Value(make("derivative", lam(x, body.term), point))
        t = self.names.variable("step", "t", s.REAL)
        return Value(make("derivative", lam(t, lam(x, body.term)(point + t * direction)), 0))

    def _condition(self, tree: Node, scope: Enclosure) -> Term:
        if tree.op in STATEMENTS:
            return self.statement(tree, scope)
        if tree in self.names.events:
            return self.statement(node("event", tree), scope)
        if tree.op != "history":
            return self.value(tree, scope).term
        last = tree.args[0]
        j, inner = self.entered(node("sum", symbol("j@")), scope, s.INT)
        member = self.value(last._replace(args=(node("lower", symbol("j@")),)), inner).term
        return randomness.history(member, j, self.number(indices(last)[0], scope))

    def _mean(self, tree: Node, scope: Enclosure) -> Value:
        """On the one space, where `language/randomness.py` gives the meaning."""
        inner = Enclosure(scope.bound, scope.draws, True)
        count = 3 if tree.op == "covariance" else 2
        given = [self._condition(part, inner) for part in tree.args[count:]]
        if len({part.sort == s.BOOL for part in given}) > 1:
            raise Unread("a condition on both events and random variables is not read")
        if tree.op == "probability":
            event = self.statement(tree.args[1], inner)
            return Value(
                randomness.conditional_probability(event, *given) if given else randomness.probability(event)
            )
        values = [self.value(operand, inner) for operand in tree.args[1:count]]
        terms = [value.term for value in values]
        if tree.op == "expect":
            return values[0]._replace(
                term=randomness.conditional_mean(terms[0], *given) if given else randomness.mean(terms[0])
            )
        if not all(value.is_number for value in values):

            def mean(term: Term) -> Term:
                return randomness.conditional_mean(term, *given) if given else randomness.mean(term)

            return Value(mean(_moment(*[term - mean(term) for term in (terms * 2)[:2]])))
        if tree.op == "covariance":
            return Value(randomness.covariance(*terms))
        return Value(
            randomness.conditional_variance(terms[0], *given) if given else randomness.variance(terms[0])
        )

    def _draw(self, law: Node, given: tuple[Node, ...], scope: Enclosure) -> tuple[Draw, Enclosure, Term]:
        """An outcome, the scope in which it is drawn, and the size of the population."""
        if not self.style.finite:
            raise Unread("means under several laws are read only in a document")
        names = self.names
        tag = (
            ""
            if law == NO_LAW and not given
            else "_"
            + names.name(
                ("law", law, given),
                plain_name(node("label", *given) if law == NO_LAW else law.args[1]) or "law",
            )
        )
        outer = tuple(draw for draw in scope.draws if draw.tag != tag)
        parameters = [*self.varying(node("list", law, *given), scope), *[draw.outcome for draw in outer]]
        outcome = names.variable(("outcome", len(scope.draws), scope.draws[-1:]), "k", s.INT)
        draw = Draw(law, outcome, tag, tuple(parameters))
        return draw, Enclosure(scope.bound, (*outer, draw), True), self._count(tag, "N_population" + tag, [])

    def almost_surely(self, tree: Node, scope: Enclosure) -> Term:
        """A statement about each member of the population."""
        draw, inner, size = self._draw([*self.names.randomness.laws, NO_LAW][0], (), scope)
        return b.ForAll(
            draw.outcome, b.Implies(b.between(draw.outcome, 1, size), self.statement(tree, inner))
        )

    def _average(self, tree: Node, scope: Enclosure) -> Value:
        """Over a finite population. A condition makes another population."""
        count = 3 if tree.op == "covariance" else 2
        draw, inner, size = self._draw(tree.args[0], tree.args[count:], scope)
        if tree.args[count:]:
            self.stand_ins["a conditional mean"] = None
        operands = [node("indicator", tree.args[1])] if tree.op == "probability" else tree.args[1:count]
        values = [self.value(operand, inner) for operand in operands]
        self.names.notes[MEANS] = None

        def mean(term: Term) -> Term:
            return b.Sum(term, draw.outcome, 1, size) / size

        head = _HEADS[tree.op] + (f"_{{{name_to_latex(draw.tag[1:])}}}" if draw.tag else "")
        shown = [v.term.args[0] if tree.op == "probability" else v.term for v in values]
        text = rf"{head}\left[{', '.join(map(latex, shown))}\right]"
        plain = f"{_PLAIN_MEANS[tree.op]}{draw.tag}[{', '.join(map(str, shown))}]"
        if tree.op in ("expect", "probability"):
            return _shown(values[0]._replace(term=mean(values[0].term)), text, plain)
        return _shown(Value(mean(_moment(*[v.term - mean(v.term) for v in (values * 2)[:2]]))), text, plain)


def _moment(first: Term, second: Term) -> Term:
    if s.is_matrix(first.sort) or s.is_array(first.sort) != s.is_array(second.sort):
        raise Unread("the variance or covariance of a matrix is not read")
    return b.outer(first, second) if s.is_array(first.sort) else first * second


def written_as(term: Term, text: str, plain: str) -> Term:
    """A term that is printed as the author's notation: `text` in LaTeX, and else `plain`."""
    return Term("named", (term,), f"{text}{PLAIN_TEXT}{plain}".replace("#", ""))


def _shown(value: Value, text: str, plain: str) -> Value:
    return value._replace(term=written_as(value.term, text, plain))


def _plain_set(script: str) -> str:
    spaced = re.sub(r"\\(in|notin|ne|le|ge|setminus|cup|cap)\b", r"~\1~", script[1:])
    return re.sub(r"\\(math[a-z]+|text|,)|[\\{} ]", "", spaced).replace("~", " ")


def _operand(term: Term) -> str:
    return rf"\left({latex(term)}\right)" if term.op in ("add", "sub", "neg") else latex(term)
