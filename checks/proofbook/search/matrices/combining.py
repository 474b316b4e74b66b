"""The tactic for comparisons of inner products, norms, traces and determinants."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import sorts as s
from proofbook.language.terms import Term
from proofbook.search.certificates.finder import find
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import BINDERS, atoms_of, is_plain, sides_of, surface
from proofbook.search.core.tactics import COMPARISONS, Cost, Search, tactic
from proofbook.search.inequalities.shapes import unknowns, unknowns_of
from proofbook.search.matrices import completion, determinants, gram, norms, words
from proofbook.search.matrices.elimination import Reduction
from proofbook.search.matrices.offers import ARRAY_ATOMS, Offers, atoms_in

# z3 keeps to no limit on a nonlinear problem with many more.
MAX_UNKNOWNS = 12


def _has_arrays(statement: Term) -> bool:
    return any(x.op in ARRAY_ATOMS or norms.as_norm(x) for x in surface(statement))


def _may_concern_arrays(goal: Goal) -> bool:
    """A mean or a sum of which no hypothesis speaks is for other tactics."""
    wanted, plain = goal.conclusion, list(filter(is_plain, goal.hypotheses))
    if (wanted.args and not s.is_number(wanted.args[0].sort)) or not any(map(_has_arrays, (wanted, *plain))):
        return False
    others = [x for x in surface(wanted) if x.op in BINDERS and s.is_number(x.sort) and not norms.as_norm(x)]
    spoken_of = frozenset().union(*map(atoms_of, plain))
    return spoken_of.issuperset(set(unknowns_of(*others)).intersection(unknowns(wanted)))


def _is_promising(offers: Offers) -> bool:
    """Whether anything can be said of the conclusion's atoms, or of its neighbours' if it must be proved."""
    wanted, *hypotheses = offers.written
    near = [wanted]
    if offers.prover.is_required or not _has_arrays(wanted):
        near += [h for h in hypotheses if not set(unknowns(wanted)).isdisjoint(unknowns(h))]
    if norms.written_norms(*near) or gram.written_vectors(*near):
        return True
    pairs = {
        x: {word[0][0] for word in words.readings(x)} for x in atoms_in(*offers.written) if x.op == "dot"
    }
    squared = frozenset().union(*[ends for ends in pairs.values() if len(ends) == 1])
    equations = [h for h in hypotheses if h.op == "eq" and s.is_array(h.args[0].sort)]
    if not _has_arrays(wanted) and not set(unknowns(wanted)).isdisjoint(surface(*equations)):
        return True
    related = {x for x in surface(*equations) if s.is_array(x.sort)}
    related |= {x for x in surface(*map(normal, near)) if x.op == "inverse"}
    lengths = {x for norm in norms.written_norms(*hypotheses) for x in surface(norm.array)}
    reached = {
        x
        for x in atoms_in(*near)
        if x.op != "dot" or pairs[x] <= squared | lengths or not related.isdisjoint(surface(x))
    }
    return bool(reached) and reached.union(atoms_in(*hypotheses)).issuperset(atoms_in(wanted))


def _stages(offers: Offers) -> Iterator[tuple[Term, ...]]:
    """Sets of offers to try. Those on norms and those on squares hinder each other, so they meet last."""
    relations = words.relations(offers)
    of_matrices = [x for x in relations if s.is_matrix(x.difference.sort)]
    # The laws of one inverse count as one equation.
    if len({x.difference if x.inverse is None else x.inverse for x in of_matrices}) > 1:
        with offers.prover.budget.at_most(Allowance.FIRST_TRY):
            completion.offer_normal_forms(offers, relations)
        yield offers.statements
    if relations and sum(atom.op == "det" for atom in atoms_in(offers.goal.conclusion)) > 2:
        determinants.offer_factorings(
            offers, completion.MatrixRules(relations, offers.prover.budget).vanishes
        )
    determinants.offer_determinants(offers)
    determinants.offer_determinant_bounds(offers)
    words.offer_rewritings(offers, relations)
    if offers.goal.conclusion.op == "eq" and relations:
        words.offer_crossings(offers, relations, atoms_in(offers.goal.conclusion))
        words.offer_rewritings(offers, relations)
    yield offers.statements
    gram.offer_signs(offers)
    gram.offer_completed_squares(offers)
    first = offers.statements
    written = norms.written_norms(*offers.written)
    in_play = norms.offer_written_bounds(offers)
    yield offers.statements
    norms.offer_all_dual_bounds(offers, written)
    on_norms = offers.statements[len(first) :]

    def on_squares() -> tuple[Term, ...]:
        return first + offers.statements[len(first) + len(on_norms) :]

    yield first + tuple(x for x in on_norms if not norms.is_triangle(x))
    atoms = atoms_in(*offers.written)
    words.offer_crossings(offers, relations, atoms)
    words.offer_rewritings(offers, relations)
    gram.offer_signs(offers)
    yield on_squares()
    gram.offer_pairs(offers, atoms, written)
    words.offer_rewritings(offers, relations)
    yield on_squares()
    norms.offer_all_dual_bounds(offers, in_play)
    yield offers.statements
    count = len(offers.statements)
    gram.offer_triples(offers, atoms)
    yield first + offers.statements[count:]


def _bounds_a_norm(goal: Goal) -> bool:
    sides = sides_of(goal.conclusion)
    is_norm = sides is not None and sides[0].op != "dot" and norms.as_norm(sides[0]) is not None
    return is_norm and _may_concern_arrays(goal)


def _at_a_glance(prover: Search, goal: Goal) -> Proof | None:
    offers = Offers(prover, goal)
    equations = [h for h in offers.written[1:] if h.op == "eq" and h.args[0].sort.kind == "vector"]
    norms.offer_written_bounds(
        offers, words.offer_zero_lengths(offers, words.relations(offers) if equations else [])
    )
    used = (*[h for h in offers.written[1:] if h not in equations], *offers.statements)
    proof, work, _ = find(Goal(used, goal.conclusion), 2 * Allowance.PRODUCTS, multiply=True)
    prover.budget.spend(0 if proof else work)
    return proof and offers.justified(proof.parameters[0], proof)


@tactic(("le", "ge"), Cost.EXACT, when=_bounds_a_norm)
def by_the_triangle_inequality(prover: Search, goal: Goal) -> Proof | None:
    """This goes before arithmetic, which would spend all its work on the square roots."""
    return prover.attempt(partial(_at_a_glance, prover, goal), Allowance.FIRST_TRY)


@tactic([*COMPARISONS, "false"], Cost.STRUCTURAL, when=_may_concern_arrays)
def by_gram_matrices(prover: Search, goal: Goal) -> Proof | None:
    """Offer what is true of the atoms, stage by stage, and see whether arithmetic then gives the goal."""
    offers = Offers(prover, goal)
    if not _is_promising(offers):
        return None
    is_required = prover.is_required
    open_ones: dict[Goal, Reduction] = {}
    tried: set[tuple[Term, ...]] = {()}
    for statements in _stages(offers):
        if statements in tried:
            continue
        tried.add(statements)
        reduction = Reduction(Goal((*offers.written[1:], *statements), goal.conclusion), prover.budget)
        if reduction.goal in open_ones or reduction.seems_false():
            continue
        open_ones[reduction.goal] = reduction
        proof, work, _ = find(reduction.goal, min(Allowance.GLANCE, prover.budget.left), multiply=True)
        if proof:
            return offers.justified(*reduction.lifted(proof.parameters[0], proof))
        prover.budget.spend(work)
    small = [x for x in open_ones.values() if len(unknowns_of(*x.goal.terms)) <= MAX_UNKNOWNS]
    for work in (Allowance.GLANCE, Allowance.FIRST_ROUND) if is_required else (Allowance.GLANCE,):
        for reduction in small:
            if proof := prover.scalar(reduction.goal, work):
                return offers.justified(*reduction.lifted(reduction.goal.hypotheses, proof))
    return None
