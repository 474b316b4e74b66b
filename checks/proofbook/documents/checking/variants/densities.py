"""Spells out what densities and probabilities mean, so that their laws become algebra."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from proofbook.documents.checking.variants.base import (
    Variant,
    arguments,
    as_fraction,
    parts_of,
    product,
    rewritten,
)
from proofbook.documents.formulas.events import law_named, whole_space
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    NO_LAW,
    ONE,
    Node,
    Relation,
    is_capital,
    key_of,
    mentions,
    node,
    plain_name,
    replaced,
    symbol,
    symbols,
    walk,
)
from proofbook.documents.scopes.meanings import hides
from proofbook.documents.scopes.notation import DENSITIES, is_a_divergence, is_over_all
from proofbook.documents.scopes.steps import Wording

# Such a q(x | y) and q(y | x) are one function, and no two conditionals of one distribution.
_OF_MOVES = re.compile("propos|transition|kernel")
_RATIO_OF_MEASURES = re.compile(r"d ?\\(\w+) / d ?\\(\w+)")


def as_expanded_divergences(relations: Sequence[Relation], _: Wording) -> Variant | None:
    """Beside a sum or a mean of log q and log p, KL(q ‖ p) is its definition."""
    parts = parts_of(relations[:1])
    calls = [part for part in parts if part.op == "call" and not is_a_divergence(part)]
    if not any(part.op == "log" for part in parts):
        return None
    masses = list[Relation]()

    def expanded(tree: Node) -> Node:
        if not is_a_divergence(tree):
            return tree
        first, second = ([x for x in calls if law in (x, x.args[0])] for law in tree.args[1:])
        pairs = [(q, p) for q in first for p in second if q.args[1] == p.args[1] and q.args[1].op == "sym"]
        if len(pairs) != 1 or any(x.text[:1] == "," for x in pairs[0]):
            return tree
        q, p = pairs[0]
        masses.append(Relation("eq", total_like(parts, q.args[1], q), ONE))
        return total_like(parts, q.args[1], node("mul", q, node("log", node("div", q, p))))

    found = rewritten(relations, expanded, "KL(q ‖ p) is the mean of log(q/p) under a distribution q")
    return found and found._replace(laws=tuple(dict.fromkeys(masses)))


def total_like(parts: Sequence[Node], variable: Node, body: Node) -> Node:
    """Over all that a sum or an integral in the step runs over with this variable, and else an integral."""
    alike = [x for x in parts if x.op == "total" and x.args[0] == variable and x.text in ("sum", "integral")]
    like = alike[0] if alike else Node("total", (variable, body, Node("opaque")), "integral")
    return like._replace(args=(variable, body, like.args[2]))


def _groups(tree: Node, wording: Wording) -> list[list[Node]] | None:
    """The variables of a density, its conditions and its parameters."""
    if tree.op != "call" or tree.args[0].text not in DENSITIES:
        return None
    groups = arguments(tree, "|", ";")
    if groups is None or _OF_MOVES.search(dict(wording.remarks).get(key_of(tree.args[0]), "")):
        return None
    variables = [*groups[0], *groups[1]]
    letters = [x._replace(text=x.text.rstrip("'")) for x in variables]
    return groups if all(x.op == "sym" for x in variables) and len(set(letters)) == len(letters) else None


def _joint(head: Node, variables: Sequence[Node], parameters: Sequence[Node]) -> Node:
    if not variables:
        return product([])
    marks = [*"," * (len(variables) - 1), *(";" + "," * (len(parameters) - 1) if parameters else "")]
    return Node("call", (head, *sorted(variables), *parameters), " ".join(marks))


def as_joint_densities(relations: Sequence[Relation], wording: Wording) -> Variant | None:
    """p(x | z) is p(x, z) / p(z), and p(x, z) summed over all z is p(x)."""
    heads = {part.args[0].text for part in parts_of(relations[:1]) if _groups(part, wording)}
    uses = Counter(part.args[0] for part in parts_of(relations) if _groups(part, wording))

    def joined(tree: Node) -> Node:
        if (groups := _groups(tree, wording)) and uses[tree.args[0]] > 1:
            variables, given, parameters = groups
            joint = _joint(tree.args[0], [*variables, *given], parameters)
            return node("div", joint, _joint(tree.args[0], given, parameters)) if given else joint
        return _marginal(tree, wording) if _is_whole(tree) else tree

    note = (
        f"{' and '.join(sorted(heads))} gives joint, marginal and conditional densities of one distribution"
    )
    return rewritten(relations, joined, note) if heads else None


def _is_whole(tree: Node) -> bool:
    if tree.op == "integral":
        return tree.args[2:] == (node("neg", node("oo")), node("oo"))
    return tree.op == "total" and is_over_all(tree)


def _marginal(total: Node, wording: Wording) -> Node:
    z, body = total.args[:2]
    above, below = as_fraction(body)
    varying = [factor for factor in (*above, *below) if mentions(factor, z)]
    groups = _groups(varying[0], wording) if len(varying) == 1 and varying[0] in above else None
    if groups is None or groups[1] or z not in groups[0] or hides(body, z):
        return total
    rest = _joint(varying[0].args[0], [x for x in groups[0] if x != z], groups[2])
    if mentions(rest, z) or any(x.text == z.text for x in symbols(rest)):
        return total
    return product([rest if factor == varying[0] else factor for factor in above], below)


def as_one_measure(relations: Sequence[Relation], _: Wording) -> Variant | None:
    """With dP/dQ in a step, a mean under P is the mean under Q of its product with dP/dQ."""
    parts = parts_of(relations[:1])
    laws = {
        part.args[0].args[1].text: part.args[0] for part in parts if part.op in AVERAGES and part.args[0].args
    }
    ratios = {part: names for part in parts if (names := _measures_in(part)) and set(names) <= set(laws)}
    if len(ratios) != 1:
        return None
    ((written, (upper, lower)),) = ratios.items()
    density = node("abs", Node("opaque", (), f"d{upper} / d{lower}") if written.op != "opaque" else written)
    masses = whole_space(symbol(upper)), whole_space(symbol(lower))

    def moved(tree: Node) -> Node:
        if tree == written:
            return density
        is_plain = tree.op in ("expect", "probability") and len(tree.args) == 2
        if is_plain and tree.args[0] == laws[upper] and not any(x.op in AVERAGES for x in walk(tree.args[1])):
            operand = tree.args[1] if tree.op == "expect" else node("indicator", tree.args[1])
            mean = node("expect", laws[lower], node("mul", operand, density))
            return node("div", node("mul", masses[1], mean), masses[0]) if masses[0] in parts else mean
        return product(*as_fraction(tree)) if tree.op == "mul" and masses[0] in tree.args else tree

    return rewritten(relations, moved, f"{upper} has the density d{upper}/d{lower} with respect to {lower}")


def _measures_in(tree: Node) -> tuple[str, ...]:
    if tree.op == "derivative" and len(tree.args) == 2 and all(map(is_capital, tree.args)):
        return tuple(law_named(x).args[1].text for x in tree.args[::-1])
    found = _RATIO_OF_MEASURES.fullmatch(tree.text) if tree.op == "opaque" else None
    return found.groups() if found else ()


def as_means(relations: Sequence[Relation], _: Wording) -> Variant | None:
    """A sum over all s against P(S = s) is a mean."""

    def summed(total: Node) -> Node:
        if total.op != "total" or total.text != "sum" or not is_over_all(total):
            return total
        above, below = as_fraction(total.args[1])
        means = [x for x in above if x.op in AVERAGES and mentions(x, total.args[0])]
        mean = _over_the_values(total.args[0], means, [x for x in above if x not in means])
        is_constant = not any(mentions(x, total.args[0]) for x in below)
        return product([mean], below) if mean and is_constant else total

    return rewritten(relations, summed, "each sum against P(S = s) is over all the values of S")


def _over_the_values(s: Node, means: list[Node], factors: list[Node]) -> Node | None:
    """The sum over s of P(A, S = s), or of P(S = s) E[X | S = s], times some factors."""
    weight = next((x for x in means if x.op == "probability" and len(x.args) == 2), None)
    if weight is None or len(means) > 2 or len({mean.args[0] for mean in means}) > 1:
        return None
    law, event = weight.args
    events = list(event.args if event.op == "and" else [event])
    picks = [x for x in events if x.op == "rel" and x.text == "eq" and x.args[1] == s]
    if len(picks) != 1 or mentions(variable := picks[0].args[0], s) or (law != NO_LAW and mentions(law, s)):
        return None
    varying = [x for x in factors if mentions(x, s)]
    # Whatever else is random in a factor would be averaged along with S.
    if any(x.op in AVERAGES or is_capital(x) for x in walk(*varying)):
        return None
    events.remove(picks[0])
    for given in [mean for mean in means if mean != weight]:
        if given.op not in ("expect", "probability") or given.args[2:] != (event,):
            return None
        if given.op == "expect":
            varying.append(given.args[1])
        else:
            events.append(given.args[1])
    if any(x.op in (*AVERAGES, "opaque") and mentions(x, s) for x in walk(*varying, *events)):
        return None
    whole = node("and", *events) if events[1:] else events[0] if events else None
    if varying:
        mean = node("expect", law, product([*varying, *([node("indicator", whole)] if whole else ())]))
    else:
        mean = node("probability", law, whole) if whole else product([])
    return product([*[x for x in factors if not mentions(x, s)], replaced(mean, {s: variable})])


def as_draws(relations: Sequence[Relation], wording: Wording) -> Variant | None:
    """In a bound, integrals of q(z) times something are means under q, to which Jensen's applies."""
    totals = [part for part in parts_of(relations[:1]) if _is_whole(part) and part.args[1].op == "mul"]
    weights = {(total.args[0], total.args[1].args[0]) for total in totals}
    if relations[0].op == "eq" or len(weights) != 1:
        return None
    ((z, density),) = weights
    if (_groups(density, wording) or [[]])[0] != [z] or mentions(density.args[0], z):
        return None
    law = node("law", node("drawn", z), Node("label", (z,), plain_name(density.args[0])))

    def drawn(tree: Node) -> Node:
        return node("expect", law, product(tree.args[1].args[1:])) if tree in totals else tree

    return rewritten(relations, drawn, f"{plain_name(density.args[0])} is a distribution of {plain_name(z)}")
