"""All the variants, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofbook.documents.checking.variants import densities, measures, samples
from proofbook.documents.checking.variants.base import Variant
from proofbook.documents.checking.variants.derivatives import as_differentiated
from proofbook.documents.checking.variants.entries import as_entries, as_symmetric
from proofbook.documents.checking.variants.entropies import as_joint_entropies
from proofbook.documents.checking.variants.spaces import as_vectors
from proofbook.documents.checking.variants.subsets import as_subsets, with_a_longer_reach, with_wider_sums
from proofbook.documents.formulas.nodes import Relation
from proofbook.documents.scopes.steps import StepProblem

# Each of these puts in what some notation means, and may leave work for a later one.
_DEFINITIONS = (
    as_joint_entropies,
    as_vectors,
    as_entries,
    measures.as_defined_events,
    measures.as_means_under_measures,
    measures.as_one_measure,
    measures.as_values_taken,
    densities.as_expanded_divergences,
    samples.as_integrals,
    densities.as_joint_densities,
    as_differentiated,
)
_ASSUMPTIONS = (densities.as_draws, densities.as_distributions, as_symmetric)


def spelled_out(relations: Sequence[Relation], problem: StepProblem) -> Iterator[Variant]:
    """With more and more of the definitions put in."""
    whole = Variant(list(relations), ())
    for definition in _DEFINITIONS:
        if found := definition(whole.relations, problem):
            notes, laws = whole.notes + found.notes, whole.laws + found.laws
            yield (whole := Variant(found.relations, notes, laws=laws, finite=whole.finite or found.finite))


def variants_of(relations: Sequence[Relation], problem: StepProblem) -> Iterator[Variant]:
    """The first relation is the step, and the others are its givens."""
    yield from filter(None, [with_wider_sums(relations) or with_a_longer_reach(relations)])
    yield from spelled_out(relations, problem)
    yield from filter(None, [way(relations, problem) for way in _ASSUMPTIONS])
    yield from filter(None, [as_subsets(relations)])
    yield from filter(None, [samples.as_sample(relations) if problem.wording.has_independence else None])
    yield from filter(None, [samples.as_conditional(relations) or samples.as_one_law(relations)])
