"""Spells out what densities mean, so that their laws become algebra."""

from __future__ import annotations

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
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    ONE,
    Node,
    Relation,
    head_of,
    key_of,
    mentions,
    node,
    plain_name,
    symbols,
)
from proofbook.documents.scopes.meanings import hides
from proofbook.documents.scopes.notation import DENSITIES, is_a_divergence, is_over_all, weights_in
from proofbook.documents.scopes.steps import DEFINITION, StepProblem
from proofbook.documents.scopes.traits import Trait


def as_expanded_divergences(relations: Sequence[Relation], _: StepProblem) -> Variant | None:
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


def _groups(tree: Node, problem: StepProblem) -> list[list[Node]] | None:
    """The variables of a density, its conditions and its parameters."""
    if tree.op != "call" or tree.args[0].text not in DENSITIES:
        return None
    groups = arguments(tree, "|", ";")
    if groups is None or key_of(tree.args[0]) in problem.wording.having(Trait.UNNORMALISED):
        return None
    variables = [*groups[0], *groups[1]]
    letters = [x._replace(text=x.text.rstrip("'")) for x in variables]
    return groups if all(x.op == "sym" for x in variables) and len(set(letters)) == len(letters) else None


def _joint(head: Node, variables: Sequence[Node], parameters: Sequence[Node]) -> Node:
    if not variables:
        return product([])
    marks = [*"," * (len(variables) - 1), *(";" + "," * (len(parameters) - 1) if parameters else "")]
    return Node("call", (head, *sorted(variables), *parameters), " ".join(marks))


def as_joint_densities(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """p(x | z) is p(x, z) / p(z), and p(x, z) summed over all z is p(x)."""
    heads = {part.args[0].text for part in parts_of(relations[:1]) if _groups(part, problem)}
    calls = [part for part in parts_of(relations) if _groups(part, problem)]
    uses = Counter(call.args[0] for call in calls)
    # The q(x | y) and q(y | x) of a chain are one function, and a formula says itself what p(y, x) is.
    defined = {head_of(f.relation.left) for f in problem.facts if f.origin == DEFINITION and not f.is_far}
    turned = [x for x in calls if len(x.args) == 3 and x._replace(args=(x.args[0], *x.args[:0:-1])) in calls]
    if any("moves" in problem.wording.topics or (x.args[0] in defined and x.text == ",") for x in turned):
        return None
    if any(side.op == "total" and head_of(side.args[1]) in defined for side in relations[0].sides):
        return None

    def joined(tree: Node) -> Node:
        if (groups := _groups(tree, problem)) and uses[tree.args[0]] > 1:
            variables, given, parameters = groups
            joint = _joint(tree.args[0], [*variables, *given], parameters)
            return node("div", joint, _joint(tree.args[0], given, parameters)) if given else joint
        return _marginal(tree, problem) if _is_whole(tree) else tree

    note = (
        f"{' and '.join(sorted(heads))} gives joint, marginal and conditional densities of one distribution"
    )
    note += ", summed over all its values" if any(map(_is_whole, parts_of(relations[:1]))) else ""
    return rewritten(relations, joined, note) if heads else None


def _is_whole(tree: Node) -> bool:
    if tree.op == "integral":
        return tree.args[2:] == (node("neg", node("oo")), node("oo"))
    return tree.op == "total" and is_over_all(tree)


def _marginal(total: Node, problem: StepProblem) -> Node:
    z, body = total.args[:2]
    above, below = as_fraction(body)
    varying = [factor for factor in (*above, *below) if mentions(factor, z)]
    groups = _groups(varying[0], problem) if len(varying) == 1 and varying[0] in above else None
    if groups is None or groups[1] or z not in groups[0] or hides(body, z):
        return total
    rest = _joint(varying[0].args[0], [x for x in groups[0] if x != z], groups[2])
    if mentions(rest, z) or any(x.text == z.text for x in symbols(rest)):
        return total
    return product([rest if factor == varying[0] else factor for factor in above], below)


def as_draws(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """In a bound, integrals of q(z) times something are means under q, to which Jensen's applies."""
    totals = [part for part in parts_of(relations[:1]) if _is_whole(part) and part.args[1].op == "mul"]
    weights = {(total.args[0], total.args[1].args[0]) for total in totals}
    if relations[0].op == "eq" or len(weights) != 1:
        return None
    ((z, density),) = weights
    if (_groups(density, problem) or [[]])[0] != [z] or mentions(density.args[0], z):
        return None
    law = node("law", node("drawn", z), Node("label", (z,), plain_name(density.args[0])))

    def drawn(tree: Node) -> Node:
        return node("expect", law, product(tree.args[1].args[1:])) if tree in totals else tree

    return rewritten(relations, drawn, f"{plain_name(density.args[0])} is a distribution of {plain_name(z)}")


def as_distributions(relations: Sequence[Relation], problem: StepProblem) -> Variant | None:
    """The p_i that weigh the terms of a sum add up to 1, unless that is what the step says."""
    step, laws = relations[0], dict[Relation, str]()
    for total, weight in weights_in(step):
        mass, key = total._replace(args=(total.args[0], weight, *total.args[2:])), key_of(head_of(weight))
        is_other = key in problem.wording.having(Trait.UNNORMALISED) or key in problem.wording.quantified
        is_other |= head_of(weight).text == "w"  # It is as often a coefficient.
        if mass in step.sides or is_other or problem.declared.mentions(weight):
            return None
        laws[Relation("eq", mass, ONE)] = (
            "probabilities" if weight.op in AVERAGES else plain_name(head_of(weight))
        )
    is_clear = len(laws) == 1 and step.op == "eq"
    note = f"the {' '.join(laws.values())} in its sums add up to 1"
    return Variant(list(relations), (note,), laws=tuple(laws)) if is_clear else None
