from hypothesis import given, settings
from hypothesis import strategies as st

from proofbook.kernel import FACTS
from proofbook.language import build as b
from proofbook.language import sorts
from proofbook.language.parser import ParseError, parse_relation, parse_term
from proofbook.language.terms import Term, lam, make, num, var
from proofbook.language.text import to_text

x, y, k = var("x"), var("lambda"), var("k", sorts.INT)
NUMBERS = st.fractions(-50, 50, max_denominator=9) | st.sampled_from([10**30, -(10**30)])
LEAVES = st.sampled_from([x, y, k, b.PI, b.EULER, num(1, 10**9), num(-12345, 1000)]) | NUMBERS.map(num)


def grow(parts):
    varying = parts.filter(lambda term: term.free)  # The parser folds 1/2 and -2, and refuses 1e30^1e30.
    return st.one_of(
        st.builds(make, st.sampled_from(["neg", "sqrt", "factorial", "lambertw_lower", "abs"]), varying),
        st.builds(make, st.sampled_from(["add", "sub", "mul", "div", "pow", "binomial"]), varying, parts),
        st.builds(make, st.sampled_from(["add", "sub", "mul", "div", "pow"]), parts, varying),
        st.builds(make, st.sampled_from(["add", "mul", "min"]), parts, parts, parts),
        st.builds(b.Sum, parts, st.just(k), parts, parts | st.just(b.OO)),
        st.builds(b.Integral, parts, st.just(x), parts | st.just(b.MINUS_OO), parts),
        st.builds(b.Limit, parts, st.just(y), parts),
        st.builds(b.Derivative, parts, st.just(x)),
    )


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.recursive(LEAVES, grow, max_leaves=12))
def test_a_printed_term_reads_back(term):
    assert parse_term(to_text(term), ["k"]) == term


PIECES = [*"xke()|,+-*/^!=< 012.²π", "Sum(", "log(", "oo", ",(k,1,", "Limit(", "Derivative(", " and "]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=10))
def test_any_text_is_read_or_refused(text):
    try:
        statement = parse_relation(f"{text} > 0")
    except ParseError as error:
        assert 0 <= error.position <= len(error.text) and str(error).endswith("^")
    else:
        assert parse_relation(to_text(statement)) == statement


def test_a_bound_variable_is_renamed_rather_than_captured():
    function = Term("lam", lam(y, x * y).args, sorts.REAL, "x")
    assert to_text(make("integral", function, 0, 1)) == "Integral(x*x', (x', 0, 1))"


def test_the_other_operators_are_readable():
    law = var("D", sorts.law(sorts.REAL))
    risk = Term("named", (lam(x, b.Prob(y <= x, y, law)), x + 1), r"\hat{R}_{\varepsilon}(#1)")
    statement = b.ForAll(k, b.Implies(k > 0, b.Prob(x > k, x, law) <= risk))
    assert to_text(statement) == "for all integer k: k > 0 => P[x > k; x ~ D] <= R_hat_epsilon(x + 1)"


def test_every_fact_prints_with_its_variables_named():
    assert not [name for name, fact in FACTS.items() if "#" in to_text(fact.formula)]
