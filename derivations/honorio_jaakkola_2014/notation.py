"""The paper's symbols and definitions: eqs. (4), (5), (11), (16) and (17)."""

from proofbook import *

book = Workbook(
    "honorio-jaakkola-2014",
    title="Tight Bounds for the Expected Risk of Linear Classifiers and PAC-Bayes Finite-Sample Guarantees",
    source="Jean Honorio and Tommi Jaakkola, AISTATS 2014, JMLR W&CP volume 33",
    about="How often can a linear classifier err, if only the mean and the covariance of the data are "
    "known? Read Theorems 1 and 4 first: Theorems 6 and 11 repeat them for a random classifier, and the "
    "rest of section 4 estimates those bounds from a sample. A result that a proof needs comes before that "
    "proof. The text checked is a machine transcription.",
)

z, w, mu = symbols("z w mu", Vectors("n"))
Sigma = symbols("Sigma", SymmetricMatrices("n"))
# The law of the data, the posterior and the prior. In Python, `P` is taken by the probability.
Z, Q, prior = symbols("Z Q P", Laws(Vectors("n")))

S = define(r"\mathbf{S}", Sigma + outer(mu, mu))

mean, covariance = E(z, (z, Z)), E(outer(z - mu, z - mu), (z, Z))
has_moments = define(
    r"#1 \in \Omega(#2, #3)", defined(mean, covariance) & Eq(mean, mu) & Eq(covariance, Sigma), Z, mu, Sigma
)
# What section 2 assumes of the data throughout.
DATA = [has_moments(Z, mu, Sigma), positive_definite(Sigma)]

# z = y [x; 1], so its last component is the label.
is_labelled = define(r"#1 \text{ is labelled}", almost_surely(Eq(z[dim("n")] ** 2, 1), (z, Z)), Z)
ANY_LAW = "Stated for every law of z: the proof does not need the last component of z to be a label."

eq_11 = E(exp(w @ z - E(w @ z, (z, Z))), (z, Z)) <= exp(Var(w @ z, (z, Z)) / 2)
is_sub_gaussian = define(r"#1 \text{ is sub-Gaussian}", ForAll(w, eq_11), Z)

in_H = define(r"#1 \in \mathcal{H}", Eq(w @ S @ w, 1), w)
on_H = define(r"#1(\mathcal{H}) = 1", almost_surely(in_H(w), (w, Q)), Q)
SUPPORT = "A law ‘of support H’ is read as one that gives H probability 1."

fisher = define(r"\mathcal{F}(#1 \mid #2, #3)", (w @ mu) ** 2 / (w @ Sigma @ w), w, mu, Sigma)
gibbs_fisher = define(
    r"\mathcal{F}(#1 \mid #2, #3)",
    E(w @ mu, (w, Q)) ** 2 / (E(w @ (Sigma + outer(mu, mu)) @ w, (w, Q)) - E(w @ mu, (w, Q)) ** 2),
    *(Q, mu, Sigma),
)
F, F_Q = fisher(w, mu, Sigma), gibbs_fisher(Q, mu, Sigma)

risk = P(w @ z <= 0, (z, Z))
gibbs_risk = P(w @ z <= 0, (w, Q), (z, Z))

# The mean and the standard deviation of the margin s = w'z.
mu_s, sigma_s = define(r"\mu_s", w @ mu), define(r"\sigma_s", sqrt(w @ Sigma @ w))
