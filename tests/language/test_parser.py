import json
from pathlib import Path

import pytest

from proofbook.language import build as b
from proofbook.language.meaning import defined
from proofbook.language.parser import ParseError, parse_claim, parse_relation, parse_term
from proofbook.language.sorts import INT
from proofbook.language.terms import num, var
from proofbook.language.text import to_text

DATA = Path(__file__).parents[1] / "data"
x, k = var("x"), var("k", INT)


@pytest.mark.parametrize("name", ["sources", "field"])
def test_every_claim_is_read_and_printed_back(name):
    for line in (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        integers = row.get("integers", ())
        claim = parse_claim(row["claim"], row.get("given", ()), integers)
        for part in (claim.statement, *claim.givens):
            assert parse_relation(to_text(part), integers) == part


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("x**2 == ln(y)", "x^2 = log(y)"),
        ("2x ≤ e^x − α₁", "2*x <= E^x - alpha_1"),
        ("0 < x < 1e-9", "0 < x and x < 1/1000000000"),
        ("(a+b)(a-b) ≠ 2πλ", "(a + b)*(a - b) != 2*pi*lambda"),
        ("2|x - |y|| ≥ x²y⁻¹", "2*abs(x - abs(y)) >= x^2*y^(-1)"),
        ("n! >= 2^-n", "factorial(n) >= 2^(-n)"),
        ("-x^2 = 2^3^x", "-(x^2) = 2^(3^x)"),
        ("a/b/c = a - b - c", "(a/b)/c = (a - b) - c"),
        ("2e^x = x^2 y", "2*(E^x) = (x^2)*y"),
        ("log2(x) = log(x, 2)", "log(x)/log(2) = log(x)/log(2)"),
        ("Γ(γ) = √(x)", "gamma(gamma) = sqrt(x)"),
    ],
)
def test_claims_as_people_type_them(typed, plain):
    assert parse_relation(typed) == parse_relation(plain)


def test_what_is_written_keeps_its_domain():
    assert defined(parse_term("x/x")) == b.Ne(x, 0)
    assert defined(parse_term("1/0")) == b.FALSE
    assert parse_term("0.1") == parse_term("1/10") == num(1, 10)


def test_a_bound_variable_has_its_own_sort_and_scope():
    assert parse_term("Sum(k, (k, 1, k))") == b.Sum(k, k, 1, var("k"))
    assert parse_term("Integral(x, (x, 0, oo))", ["x"]) == b.Integral(x, x, 0, b.OO)


def test_a_chained_given_is_split():
    assert parse_claim("x > 0", ["0 < x < 1"]).givens == (num(0) < x, x < 1)


@pytest.mark.parametrize(
    ("text", "reason", "column"),
    [
        ("1/2n > 0", "ambiguous", 4),
        ("e^2x > 0", "ambiguous", 4),
        ("n!=n*(n-1)!", "ambiguous", 2),
        ("sqr(x) > 0", "did you mean 'sqrt'", 1),
        ("x(1 - x) > 0", "for a product", 1),
        ("sin x > 0", "for a function", 5),
        ("x + > 0", "expected a number", 5),
        ("(x > 0", "to close the bracket", 7),
        ("x + 1", "expected a relation", 6),
        ("", "the text ends", 1),
        ("x < oo", "only be a limit", 5),
        ("LambertW(x, 1) = 0", "real branches", 1),
        ("Sum(k, k, 1, 2) = 0", "as in Sum", 8),
        ("__import__('os') = 0", "unexpected character", 12),
        ("9^9^9^9 > 0", "too large", 4),
        ("2^(-10^10) > 0", "too small", 2),
        ("factorial(10^10) > 0", "too large", 1),
        ("binomial(10^10, 10^9) > 0", "too large", 1),
        ("1e999999999 > 0", "more digits", 1),
        pytest.param("(" * 5000 + "x", "nested deeper", 102, id="brackets"),
        pytest.param("x" + "-x" * 300, "on top of one another", 500, id="differences"),
        pytest.param("(" * 100_000, "longer than", 20_001, id="length"),
    ],
)
def test_an_error_points_at_the_place(text, reason, column):
    with pytest.raises(ParseError, match=reason) as caught:
        parse_claim(text)
    assert caught.value.position + 1 == column


@pytest.mark.parametrize("text", ["(1 + 1/10^9)^(10^9)", "exp(10^9)", "binomial(10^10, 2)", "10^1000"])
def test_large_but_workable_constants_are_read(text):
    assert to_text(parse_term(text)) == text
