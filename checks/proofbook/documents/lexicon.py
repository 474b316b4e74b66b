"""The words that the reader understands. Any other word that qualifies a formula lowers its verdict.

The lists are English word classes, not exceptions: a word that is missing costs reach, and never truth.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What follows is assumed, to the end of the block or the section.
SUPPOSING = _words(
    "let suppose assume fix take set put choose pick select define write denote consider introduce work"
)
# What follows is assumed, for this sentence.
IF = _words("if when whenever provided case")
CONDITIONS = IF | _words("for given with where such choice")
# What follows is claimed.
CONCLUDING = _words(
    """
    then so thus hence therefore consequently have get obtain give yield imply follow show prove since
    because as note recall observe know see find conclude deduce become reduce lead verify
    """
)
EVERY = _words("all any every each arbitrary")
SOME = _words("some exist there suitable certain")
EXCEPTING = _words("unless except")
LASTING = _words("throughout henceforth")
VAGUE = _words("large small sufficiently enough")
# What a formula beside one of these arrives at is a goal or a condition.
SEEKING = _words("only iff equivalent equivalently whether want need must require solve equate until")
# A formula beside one of these is not asserted for all values, or not asserted at all.
WITHHOLDING = (
    _words("not no never cannot false wrong incorrect fail contradiction contradict approximately")
    | _words("absurd impossible goal aim")
    | _words("roughly rounded rounding incorrectly wrongly mistakenly erroneously disprove fallacy")
    | SEEKING
    | VAGUE
)
ADJECTIVES = _words("false wrong incorrect large small")
# These open a phrase that may say when, or why, a formula holds.
QUALIFYING = CONDITIONS | _words("on in at under to up by since because as use from after almost")
GROUNDS = _words("use since because by from provided if when whenever due indeed")
# The prover has lemmas for these, so a step that names one is given more work.
NAMED_RESULTS = _words(
    """
    cauchy schwarz jensen markov chebyshev cantelli holder young hoeffding chernoff bernstein triangle
    gibbs minkowski convexity concavity linearity union
    """
)

# The text leaves the case that it has supposed.
ELSEWISE = _words("otherwise else")
TURNING = ELSEWISE | _words("ingeneral dropassumption nextcase conversely")
ABSURD = _words("contradiction contradict absurd impossible")
NEGATING = _words("counterexample negating negation")  # They open a proof by contradiction.
FAILING = _words("fail false violated")
TRIVIAL = _words("trivial trivially obvious vacuous")  # A case that is dismissed so is excluded from then on.
MOVING_ON = _words("second next remaining converse conversely")
# A relation after one of these is a remark on the claim of its sentence, and no condition of it.
OF_EQUALITY = _words("equality equal attained achieved tight")
FOR_EXAMPLE = _words("briefly particular including eg")
CONCEDING = _words("even regardless dropassumption")
OMITTING = _words("dropping dropped omitting omitted absorbing absorbed")  # An equation is then not exact.
GENERIC = _words("generic universal absolute change vary")  # of a constant
# What stands with one of these holds by chance, or on average, and so not at each outcome.
UNSURE = _words("withprobability inexpectation")
# The symbol after one of these has another value from then on.
CHANGING = _words(
    "replace halve double rescale shift update reset increment decrement increase decrease shrink swap"
)
CHANGED = frozenset(re.sub("e?$", "ed", word, count=1) for word in CHANGING) | {"swapped", "reset", "shrunk"}
BY_CHANGING = frozenset(re.sub("e?$", "ing", word, count=1) for word in CHANGING) | {"swapping", "resetting"}
# "For other x" leaves the range that x had.
OTHER = _words("other remaining larger smaller greater higher lower bigger")
SCALING = _words("divide multiply")  # These change it only if "by" and a number follow.
NUMBERS = _words("two three four five six seven eight nine ten hundred thousand half factor constant")
BY_CHANCE = _words("random stopping estimator")
INDUCTION = _words("induction inductive inductively")
# An adverb changes what the adjective after it means, unless it only makes it stronger.
STRENGTHENING = _words("strongly strictly jointly mutually uniformly")

# These name a distribution or a moment, and do not alter it as "truncated" does.
OF_LAWS = _words(
    """
    mean expectation variance covariance zero unit common standard centered centred normal gaussian
    rademacher bernoulli binomial poisson uniform sub subgaussian identically distributed independently
    drawn sampled sample samples observations family collection supported
    """
)
# A block that has one of these words is about something to which a usual reading does not apply.
TOPICS = {
    "moves": _words("propose proposal transition kernel chain chains moving"),
    "continuous": _words("continuous density densities differential gaussian normal"),
    "singular": _words("absolutely singular"),
}
ENTRYWISE = _words("entries entrywise componentwise elementwise coordinatewise")
MEASURES = _words("measure measures")
INDEPENDENCE = _words("independent independently independence iid")

# A kind of `language/declarations.py`, or `real`, `invertible` or `distribution`.
KINDS = {
    **dict.fromkeys(("integer", "whole", "natural"), "integer"),
    **dict.fromkeys(("real", "number", "scalar"), "real"),
    **dict.fromkeys(("function", "map"), "function"),
    **dict.fromkeys(("increasing", "nondecreasing"), "increasing"),
    **dict.fromkeys(("decreasing", "nonincreasing"), "decreasing"),
    **dict.fromkeys(("matrix", "matrices"), "matrix"),
    **dict.fromkeys(("law", "distribution"), "distribution"),
    **dict.fromkeys(("invertible", "nonsingular"), "invertible"),
    **{word: word for word in ("random", "independent", "iid", "vector", "symmetric", "convex", "concave")},
    "positivedefinite": "positive definite",
    "positivesemidefinite": "positive semidefinite",
}
SIGNS = {"positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}

LINKING = _words("be is are was denote")
# A relation before one of these is spoken of, and not asserted: "where x = 0 indicates a failure".
GLOSSING = _words("corresponds means indicates signifies encodes")
ARTICLES = _words("a an the two three this these that those its their our another")
# Adjectives and nouns that leave a symbol free to have any value.
HARMLESS = _words(
    """
    variable constant point value parameter pair fixed finite bounded differentiable continuous
    measurable integrable square valued mutually strictly sequence term quantity element
    """
)
# Beside a symbol, these restrict it in a way that is not read, as in "is at most 1/L".
RESTRICTING = _words("most least sum same identity equal between")
# A relation straight after one of these is its object: something is done with it, and it is not asserted.
OPERATING = _words(
    """
    expand simplify rearrange substitute combine collect add subtract multiply divide factor sum plug insert
    rewrite split
    """
)
# A relation straight after one of these is named as a condition, or as a goal.
NAMING = _words("assumption hypothesis case claim satisfying of into between")
# The words of an argument that say nothing of its symbols.
CONNECTING = (OPERATING | NAMING) | _words(
    """
    and or but we it one us also now next first second third last finally similarly again further
    furthermore moreover indeed clearly thereby here above below which both either other same way side
    direction hand left right can may will would could do does has had been satisfy most least out together
    particular general fact addition word turn result proof lemma theorem corollary proposition equation
    eq equality inequality identity formula expression expansion bound definition
    statement step line example remark section hold valid apply complete compute calculate
    sides algebra calculation computation direct directly simple easy easily following previous
    latter former form short ie eg wrt s st is equal
    """
)

_KNOWN = frozenset().union(
    *(SUPPOSING, CONCLUDING, EVERY, SOME, EXCEPTING, LASTING, WITHHOLDING, QUALIFYING, NAMED_RESULTS),
    *(KINDS, SIGNS, LINKING, ARTICLES, HARMLESS, CONNECTING, TURNING - ELSEWISE, {"briefly"}),
)
# Spellings of one word, and what stands for each.
_COMPOUNDS = (
    (r"\bi\.? ?i\.? ?d\b\.?|independent,? (and )?identically distributed", "iid"),
    (r"\bpositive[- ](semi)?-?definite", r"positive\1definite"),
    (r"\bnon[- ](?=negative|positive|zero|decreasing|increasing|singular)", "non"),
    (rf"\b(non|quasi|log|skew|anti|pseudo|semi|sub|super)[- ](?={'|'.join([*KINDS, *SIGNS])})", r"\1"),
    (r"\b(case (\d|i+|iv|\(?[a-d]\)|\(i+\))|(first|second|third) case) ?[:.(] *$", r"\1 suppose "),
    (r"\bin (the )?general( case)?\b(?! form| setting)|\bthe general case\b", "ingeneral"),
    (r"\b(drop|remov|relax|without)\w* (th\w+|our) (assumption|restriction|condition)s?", "dropassumption"),
    (
        r"\bif not,|\bif (this|that|it) (fails|is not the case|does not hold)|\b(in )?the other case\b",
        "otherwise",
    ),
    (r"\b(obey|fulfill?)(?=s?\b|ing\b)", "satisfy"),
    (r"\blet( us|['’]s)\b", "we"),
    (r"\b(when )?(combin|compar|coupl)\w+ (\w+ ){0,3}with\b|\b(together|along|begin|start) with\b", "use"),
    (r"\b(leaves us|left|end up) with\b", "get"),
    (r"\b(satisf\w+|provided|if|suppose|assume)( that)? the following( \w+){0,2}: *$", r"\1 that"),
    (r"\b(if|when) equality holds\b|\bin the (equality case|case of equality)\b", "iff"),
    (r"\bexcept (when|if)\b|\b(except for|other than) *$", "unless"),
    (r"\bhalf[- ](an )?integer", "halfinteger"),
    (r"(^|[.:] )\W*(the )?(base )?case( is)? ?[:(]? *$", r"\1 suppose "),
    (r"(^|[.:;] )\s*\(([a-e]|i{1,3}|iv)\) *(?=suppose|assume|let|if|for|we|$)", r"\1 nextitem "),
    (r"\bin (all|the) (other|remaining) cases\b", "otherwise"),
    (r"\bunlike\b", "not"),
    (r"\bin which case\b", "then"),
    (
        r"\b(in|on|under) (the )?(\w+[- ]){0,2}(range|regime|condition|constraint|restriction)( that)?\s*$",
        "provided",
    ),
    (r"\bfor (now|the moment|example|instance)\b|\b(warm[- ]up|temporarily)\b", "briefly"),
    (r"\bspecial case\b", "briefly case"),
    (r"\bnothing to (prove|show)\b", "trivial"),
    (r"\b(find|determine) all\b", "solve all"),
    (r"\bup to (\w+ )?(constants?|factors?|terms)\b|\b(ignoring|hiding|ideally)\b", "approximately"),
    (
        r"\bin (both|either|all) cases?\b|\bcombining (the|both|these|all) (\w+ )?cases\b"
        r"|\bcase ([2-9]|ii+|iv|\(?[b-d]\)|\(ii+\))(?!\w)",
        "nextcase",
    ),
    (r"\b(for )?the (converse|other direction|reverse direction)\b|\bvice versa\b", "conversely"),
    (
        r"\b(suppose|assume) (not|otherwise|the contrary|(that )?the \w+ (is false|fails))\b",
        "suppose absurdly",
    ),
    (
        r"\bwith prob\.|\b(except )?on (an|the|this|that) event\b|\bcondition(ed|al|ally) on\b",
        "with withprobability",
    ),
    (
        r"\b(suppose|assume),? (\w+( the sake of| way of| a)* contradiction|\w+ the contrary),?",
        "suppose",
    ),
    (
        r"\bprobability vectors?\b"
        r"|(?<!real )(?<!signed )\bweights(?= (that |which )?(sum|add)\w* (up )?to (one|1)\b)",
        "distribution",
    ),
    (r"\bmistake (is|would be) to\b|\b(a mistake|an error|tempting) to\b", "wrongly to"),
    (r"\b(might|may) (naively )?(expect|think|guess|hope)\b", "wrongly"),
    (r"\bone of the (following|conditions|inequalities)\b|\b(at least one of|cases),? *$", "oneof"),
    (
        r"\b(first|second|higher|leading|lowest)[- ]order (taylor )?(terms?|expansions?|approximations?)\b",
        "approximately",
    ),
    (r"\b(lineari[sz]\w+|neglect\w+|to (first|second|leading) order)\b", "approximately"),
    (r"\btrue or false\b", "trueorfalse"),
    (r"\b(without (any )?loss of generality|w\.?l\.?o\.?g\b\.?),?", "suppose"),
    (r"\bwith (high |overwhelming )?probability\b(?! (one|1)\b(?!/))|\bw\.(h\.)?p\.", "with withprobability"),
    (r"\b(in expectation|on average)\b", "in inexpectation"),
    (r"\bfor (at least one|infinitely many)\b", "for some"),
    (r"\binstead of (assum|suppos|requir)ing\b", "suppose not that"),
    (r"\b(if,? and )?only (if|when),?|\b(exactly|precisely) when\b", "iff"),
    (r"\bw\.r\.t\b\.?", "wrt"),
    (r"\bs\.t\.", "such that"),
    (r"\b(i)\.(e)\.|\b(e)\.(g)\.", r"\1\2\3\4"),
    (r"\b(eq|eqn|eqs|cf|resp|fig|sec|thm|al|vs)\.", r"\1"),
    (r"\ba\.s\.", "almost surely"),
    (r"['’]s\b", ""),
)


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """The lexicon's form of an inflected word, or else the word itself."""
    if word in _KNOWN:
        return word
    for ending, replacements in (
        ("ies", "y"),
        ("ied", "y"),
        ("s", ""),
        ("es", ""),
        ("ing", "e"),
        ("ed", "e"),
    ):
        root = word.removesuffix(ending)
        is_doubled = len(root) > 2 and root[-1] == root[-2]
        for form in (root + replacements, root, root[:-1] if is_doubled else root):
            if root != word and len(form) > 2 and form in _KNOWN:
                return form
    return word


def is_known(word: str) -> bool:
    """Whether a stem is in the lexicon. Numerals are."""
    return word in _KNOWN or not word.isalpha()


def words_in(text: str) -> list[str]:
    """The words of some prose as they are spelled, in lower case, and its marks of punctuation."""
    if not text.strip():
        return []
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))
    for pattern, replacement in _COMPOUNDS:
        plain = re.sub(pattern, replacement, plain)
    return re.findall(r"[^\W\d_]+|\d+(?:\.\d+)*|[.,;:?!]", plain)


def stems_in(text: str) -> list[str]:
    """The stems of the words of some prose."""
    return [stem(word) for word in words_in(text)]
