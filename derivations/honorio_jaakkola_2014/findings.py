"""The findings that bear on several of the paper's results. The others stand beside what they refute."""

from .bayes import (
    ellipsoid_is_unknown,
    mean_classifier_exponential,
    normalising,
    normalising_keeps_the_risk,
)
from .chernoff import theorem_4
from .ellipsoid import in_words_on_H, is_weaker, mean_is_zero
from .gibbs_chernoff import not_enough, theorem_11, theorem_11_repaired
from .kl import lemma_12, lemma_13
from .notation import book
from .preliminaries import labelled_coin_is_sub_gaussian
from .remarks import labels_are_balanced
from .sub_gaussian import (
    bounded_is_sub_gaussian,
    gaussian_is_sub_gaussian,
    log_concave_is_sub_gaussian,
    mixture_is_sub_gaussian,
)
from .theorem_9 import theorem_9
from .theorem_14 import theorem_14

book.finding(
    "definition-3-examples",
    bounded_is_sub_gaussian,
    log_concave_is_sub_gaussian,
    mixture_is_sub_gaussian,
    severity="major",
    rank=2,
    at="Definition 3, and section 1",
    title="Definition 3 forces exactly balanced classes, and is narrower than the introduction says",
    why="Definition 3 takes the variance itself as the parameter, where the usual definition allows any "
    "constant. That rules out every skewed variable, such as a biased coin. The last component of z is the "
    "label, so Theorems 4 and 14 and Lemmas 12 and 13 apply only if the two classes are equally likely. "
    "They are true, and some labelled data meet them. The introduction's examples belong to the usual "
    "definition: some bounded variables and mixtures meet Definition 3, but not all. A strictly log-concave "
    "density need not meet either, unless strong log-concavity is meant, which gives the usual one.",
    evidence=[labels_are_balanced, labelled_coin_is_sub_gaussian, gaussian_is_sub_gaussian],
    concerns=[theorem_4, lemma_12, lemma_13, theorem_14],
    transcription="Unlikely: the proof of Theorem 4 needs the parameter to be the variance.",
)
book.finding(
    "definition-10",
    theorem_11,
    theorem_11.line("every-t"),
    in_words_on_H,
    severity="major",
    rank=3,
    at="Definition 10, eq. (27)",
    title="On the paper's ellipsoid, Definition 10 makes Theorem 11 vacuous or weaker than Theorem 6",
    why="The words of Definition 10 bound the generating function at every t, and eq. (27) only at t = 1. By "
    "the words, Theorem 11 and its proof are right. But the ellipsoid holds −w beside w, so there the words "
    "force μ = 0, and no posterior has a positive mean margin. By eq. (27), the theorem is true on the "
    "ellipsoid, but always weaker than Theorem 6. On other bounded sets it can then fail: one classifier, "
    "whose margin is 0 one time in five and else 1, meets eq. (27) with a risk of 1/5 against a bound of "
    "0.135. It is enough to ask for the bound at every t of the one posterior that is used.",
    evidence=[mean_is_zero, is_weaker],
    transcription="Unlikely: eq. (27) mirrors eq. (11), where no t is needed.",
    repair=theorem_11_repaired,
)
book.finding(
    "normalising",
    normalising,
    severity="major",
    rank=7,
    at="section 4, eq. (16) and after",
    title="H depends on the unknown mean and covariance, and moving Q onto it changes F(Q)",
    why="Theorems 9 and 14 need a prior and a posterior on H, which is defined by the very moments that "
    "they estimate. The paper answers that any distribution can be moved onto H with the same results. That "
    "keeps the risk, and lets a prior be named by its directions alone. But a learner cannot carry out the "
    "move, and it changes F(Q): with equal weights on w and 3w, from 36/89 to 9/16 in the example. The "
    "theorems are true as stated, but their estimates cannot in general be computed from the sample alone.",
    evidence=[ellipsoid_is_unknown, normalising_keeps_the_risk],
    concerns=[theorem_9, theorem_14],
    transcription="No: the remark is in prose.",
)
book.finding(
    "theorem-14-estimate",
    severity="remark",
    at="Theorem 14",
    title="Under its own hypothesis, what Theorem 14 estimates need not bound the Gibbs risk",
    why="Theorem 14 assumes Definition 3, and estimates exp(−F(Q)/2), which Theorem 11 gives as a bound "
    "under Definition 10. Definition 3 alone does not make it one. If the margin is far from 0 and the "
    "posterior points the wrong way one time in fifty, the Gibbs risk is 1/50 and the quantity is below it. "
    "Theorem 14 itself claims only that the estimate is close, which is true. Under Definition 3 the "
    "quantity does bound the risk of classifier (15).",
    evidence=not_enough,
    concerns=theorem_14,
    transcription="Unlikely: Lemmas 12 and 13 have the same hypothesis, and their proofs use it.",
    repair=mean_classifier_exponential,
)
