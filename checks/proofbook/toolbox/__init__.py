"""Standard inequalities, proved once from the kernel's rules. Any workbook can give one as a hint.

A result about random variables X and Y applies to functions of any draw: `markov(X=f(z), c=2).under(z, D)`.
"""

from proofbook.toolbox.base import book

# isort: off
from proofbook.toolbox.sums import (
    average_below_maximum,
    finite_maximum,
    log_sum,
    am_gm,
    sum_of_one_term,
    sum_positive,
)
from proofbook.toolbox import elementary  # noqa: F401
from proofbook.toolbox.tails import (
    cantelli,
    chebyshev,
    chernoff,
    markov,
    markov_confidence,
    union_bound,
    variance,
)
from proofbook.toolbox.convexity import (
    cauchy_schwarz,
    cauchy_schwarz_dual,
    cauchy_schwarz_form,
    cauchy_schwarz_vectors,
    definite_form,
    jensen,
    jensen_exp,
    jensen_log,
    jensen_sqrt,
    jensen_square,
    mean_positive,
)
from proofbook.toolbox.convex_functions import (
    concave_negated,
    concave_negated_vectors,
    jensen_concave,
    jensen_convex,
    jensen_weights,
    merged_points,
    merged_sum,
    merged_value,
    subgradient,
    three_points,
    weighted_point,
)
from proofbook.toolbox.gradients import (
    concave_tangent,
    concave_tangent_vectors,
    convex_tangent,
    convex_tangent_vectors,
    descent_lemma,
    descent_lemma_vectors,
    monotone_gradient,
    monotone_gradient_vectors,
    strongly_convex_tangent,
    strongly_convex_tangent_vectors,
)
from proofbook.toolbox.independence import product_rule
from proofbook.toolbox.samples import (
    one_term,
    sample_factors,
    sample_generating_function,
    sample_mean,
    sample_variance,
)
from proofbook.toolbox.bounded import (
    hoeffding,
    hoeffding_lemma,
    hoeffding_lower,
    hoeffding_unit,
    hoeffding_upper,
)
from proofbook.toolbox.elimination import linear_dependence
from proofbook.toolbox.differences import mcdiarmid
from proofbook.toolbox.random_signs import contraction
from proofbook.toolbox.deviations import symmetrisation
from proofbook.toolbox.shattering import one_point_split
from proofbook.toolbox.moments import layer_cake, moment_series
from proofbook.toolbox.densities import product_divergence
from proofbook.toolbox.gaussian_vectors import (
    coordinates,
    dependent_vectors,
    gaussian_divergence,
    parseval,
    standard_gaussian,
)
from proofbook.toolbox.polynomial_space import polynomial_dimension
from proofbook.toolbox.divergences import (
    chi_squared_change,
    chi_squared_nonnegative,
    divided_by_density,
    donsker_varadhan,
    finite_under_posterior,
    kl_nonnegative,
    pinsker,
)
from proofbook.toolbox.pac_bayes import (
    markov_over_prior,
    pac_bayes_average,
    pac_bayes_chi_squared,
    pac_bayes_kl,
    tonelli,
)
from proofbook.toolbox.binary_kl import binary_pinsker, kl, kl_is_convex
from proofbook.toolbox.gibbs import (
    pac_bayes_binary,
    pac_bayes_root,
    rates_are_probabilities,
    smoothed_frequency,
    smoothed_risk,
)

__all__ = [
    "am_gm",
    "average_below_maximum",
    "binary_pinsker",
    "book",
    "cantelli",
    "cauchy_schwarz",
    "cauchy_schwarz_dual",
    "cauchy_schwarz_form",
    "cauchy_schwarz_vectors",
    "chebyshev",
    "chernoff",
    "chi_squared_change",
    "chi_squared_nonnegative",
    "concave_negated",
    "concave_negated_vectors",
    "concave_tangent",
    "concave_tangent_vectors",
    "contraction",
    "convex_tangent",
    "convex_tangent_vectors",
    "coordinates",
    "definite_form",
    "dependent_vectors",
    "descent_lemma",
    "descent_lemma_vectors",
    "divided_by_density",
    "donsker_varadhan",
    "finite_maximum",
    "finite_under_posterior",
    "gaussian_divergence",
    "hoeffding",
    "hoeffding_lemma",
    "hoeffding_lower",
    "hoeffding_unit",
    "hoeffding_upper",
    "jensen",
    "jensen_concave",
    "jensen_convex",
    "jensen_exp",
    "jensen_log",
    "jensen_sqrt",
    "jensen_square",
    "jensen_weights",
    "kl",
    "kl_is_convex",
    "kl_nonnegative",
    "layer_cake",
    "linear_dependence",
    "log_sum",
    "markov",
    "markov_confidence",
    "markov_over_prior",
    "mcdiarmid",
    "mean_positive",
    "merged_points",
    "merged_sum",
    "merged_value",
    "moment_series",
    "monotone_gradient",
    "monotone_gradient_vectors",
    "one_point_split",
    "one_term",
    "pac_bayes_average",
    "pac_bayes_binary",
    "pac_bayes_chi_squared",
    "pac_bayes_kl",
    "pac_bayes_root",
    "parseval",
    "pinsker",
    "polynomial_dimension",
    "product_divergence",
    "product_rule",
    "rates_are_probabilities",
    "sample_factors",
    "sample_generating_function",
    "sample_mean",
    "sample_variance",
    "smoothed_frequency",
    "smoothed_risk",
    "standard_gaussian",
    "strongly_convex_tangent",
    "strongly_convex_tangent_vectors",
    "subgradient",
    "sum_of_one_term",
    "sum_positive",
    "symmetrisation",
    "three_points",
    "tonelli",
    "union_bound",
    "variance",
    "weighted_point",
]
