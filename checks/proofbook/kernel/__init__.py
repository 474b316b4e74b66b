"""The trusted core: every rule that a verdict can rest on, and the kernel's whole interface.

A `Proof` is plain data. `reduce` applies one rule to a `Goal`; `check` replays a whole proof; `judge` turns
`Evidence` about a claim into a `Judgement`; and `settle` follows judgements down to the lemmas under them.
"""

from proofbook.kernel.algebra import arithmetic, arrays, certificates, equality, normal
from proofbook.kernel.analysis import asymptotics, calculus, integrals
from proofbook.kernel.checker import Basis, check, reduce
from proofbook.kernel.enclosures import bisection, evaluation, ranges
from proofbook.kernel.facts import FACTS, Fact
from proofbook.kernel.logic import inference, instances
from proofbook.kernel.logic.goals import RULES, Goal, Proof, Refusal, Rule
from proofbook.kernel.probability import boundedness, linearity
from proofbook.kernel.probability import laws as distributions
from proofbook.kernel.verdicts import Evidence, Judgement, Point, judge, settle

# Each tier asks for more trust than those before it. A rule's docstring says what it does.
TIERS: dict[str, tuple[Rule, ...]] = {
    # Classical logic with equality, up to the normal form of polynomials.
    "logic": (
        inference.assumption,
        inference.cut,
        inference.cases,
        inference.split,
        inference.suppose,
        inference.detach,
        inference.contradiction,
        inference.keep,
        inference.restate,
        inference.fix,
        inference.specialise,
        inference.exhibit,
        inference.obtain,
        inference.abbreviate,
        inference.rewrite,
        inference.congruence,
        inference.induction,
        inference.normalise,
        instances.lemma,
    ),
    # The table of facts, and the first laws of expectation that no one formula can state.
    "facts": (
        instances.fact,
        linearity.almost_surely,
        linearity.linearity,
        linearity.outcomes,
        linearity.integrate,
        boundedness.bounded,
        distributions.same_masses,
        distributions.separate_draws,
    ),
    # Exact algebra: the identities of the elementary functions, with FLINT's polynomials.
    "algebra": (certificates.certificate, equality.simplify),
    # Interval arithmetic, with Arb's balls.
    "enclosures": (evaluation.evaluate, ranges.ranges, bisection.bisection, bisection.beside_a_zero),
    # Theorems of the calculus, with formulas for derivatives and asymptotic expansions.
    "analysis": (
        calculus.differentiate,
        calculus.neighbourhood,
        calculus.monotone,
        calculus.concave,
        asymptotics.asymptotic_expansion,
        integrals.antiderivative,
        integrals.substitution,
        integrals.continuous_integrand,
        integrals.singularity,
        integrals.except_at,
    ),
    # Another program's word, with no certificate.
    "oracle": (arithmetic.arithmetic,),
}
RULES.update({rule.__name__: rule for tier in TIERS.values() for rule in tier})

__all__ = [
    "FACTS",
    "RULES",
    "TIERS",
    "Basis",
    "Evidence",
    "Fact",
    "Goal",
    "Judgement",
    "Point",
    "Proof",
    "Refusal",
    "arrays",  # Importing it extends the normal form to vectors and matrices.
    "check",
    "judge",
    "normal",
    "reduce",
    "settle",
]
