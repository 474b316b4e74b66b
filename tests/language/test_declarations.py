import pytest

from proofbook.language import build as b
from proofbook.language import randomness as r
from proofbook.language import sorts as s
from proofbook.language import vocabulary as v
from proofbook.language.declarations import Declaration, Glossary, Subject, is_finiteness, read_declarations
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, num, var
from proofbook.language.tokens import ParseError

i, k, n, t = b.symbols("i k n t", s.INT)


def glossary(*texts, integers=()):
    return Glossary([one for text in texts for one in read_declarations(text)], integers)


@pytest.mark.parametrize(
    ("text", "kind", "subjects"),
    [
        ("random X, Y", "random", [("X", 0), ("Y", 0)]),
        (r"iid \xi_i", "iid", [("xi", 1)]),
        ("Vectors w[t], θ", "vector", [("w", 1), ("theta", 0)]),
        ("positive-definite  S_{t}", "positive definite", [("S", 1)]),
        ("independent X_1, X_2", "independent", [("X_1", 0), ("X_2", 0)]),
        ("random A_{i,j}, w_opt", "random", [("A", 2), ("w_opt", 0)]),
    ],
)
def test_reads_a_declaration(text, kind, subjects):
    assert read_declarations(text) == [Declaration(kind, tuple(Subject(*each) for each in subjects))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("vectr u", "did you mean 'vector'"),
        ("random", "expected a name"),
        ("random X Y", "commas"),
        ("", "kind"),
    ],
)
def test_a_bad_declaration_names_the_cause(text, message):
    with pytest.raises(ParseError, match=message):
        read_declarations(text)


def test_each_name_gets_the_term_of_its_declaration():
    names = glossary("random X_i", "random vector Z", "vector u, w_t", "positive definite S", "random Y_1")
    assert names.term("X", [var("i")]) == r.random_variable("X", i)
    assert names.term("Z").sort == names.term("u").sort == names.term("w", [t + 1]).sort
    assert names.term("Y", [num(1)]) == r.random_variable("Y_1")
    assert names.term("u", [i]).op == "component" and names.term("x", [i]).op == "at"
    assert names.term("S").sort.kind == "symmetric" and names.term("I").op == "identity"
    assert glossary("random X").term("I") == var("I")


def test_a_name_is_one_kind_of_thing():
    with pytest.raises(SortError, match="cannot be both"):
        glossary("vector u", "matrix u")
    names = glossary("convex f", "vector u", "random X")
    names.term("f", arguments=[names.term("u")])
    assert names.term("f", arguments=[num(0)]).args[1].op == "zero"
    with pytest.raises(SortError, match="in one place"):
        names.term("f", arguments=[num(1)])
    with pytest.raises(SortError, match="random X_i"):
        names.term("X", [i])
    with pytest.raises(SortError, match="must be an integer"):
        names.term("x", [i / 2])


def test_a_given_holds_almost_surely_for_every_index_and_means_are_finite():
    names = glossary("iid X_i", integers=["n"])
    X = names.term("X", [i])
    claim = names.close(b.Sum(r.mean(X), i, 1, n) >= 0, [X >= 0, n >= 1])
    *stated, finite = claim.givens
    assert stated == [
        b.ForAll(i, r.surely(X >= 0)),
        n >= 1,
        r.independent_family(X, i),
        r.identically_distributed(X, i),
    ]
    assert is_finiteness(finite) and not any(map(is_finiteness, stated))


def test_finiteness_assumes_no_other_domain_condition():
    names = glossary("random X")
    claim = names.close(r.mean(b.log(names.term("X")) / var("c")) <= 0)
    assert [given.op for given in claim.givens] == ["integrable"]


def test_which_indices_run():
    names = glossary(integers=["k", "n"])

    def x(index):
        return names.term("x", [index])

    # An integer of the claim is one number.
    assert names.close(x(k) >= 0, [x(k) >= 1]).givens == (x(k) >= 1,)
    assert names.close(x(n) <= x(num(0)), [x(k + 1) <= x(k)]).givens == (b.ForAll(k, x(k + 1) <= x(k)),)
    ranged = names.close(x(n) >= 0, [x(t) >= 0, var("t") >= 1])
    assert ranged.givens == (b.ForAll(t, b.Implies(t >= 1, x(t) >= 0)),)
    partial = names.close(x(n) >= 0, [b.Eq(x(t), 1 / var("t"))])
    assert partial.givens == (b.ForAll(t, b.Implies(b.Ne(t, 0), b.Eq(x(t), 1 / t))),)
    # The t of the statement is another variable, and stays real.
    assert var("t") in names.close(x(n) >= var("t"), [x(t) >= 0]).variables


def test_a_sequence_and_a_number_of_one_letter_are_told_apart():
    names = glossary()
    claim = names.close(names.term("x", [i]) <= names.term("x"))
    assert [x.name for x in claim.variables] == ["i", "x", "x_"]


def test_a_function_is_differentiable_if_its_gradient_is_written():
    names = glossary("convex f", "vector u")
    u = names.term("u")
    value = names.term("f", arguments=[u])
    f = value.args[0]
    assert names.close(value >= 0).givens == (v.convex(f),)
    assert names.close(names.gradient("f", [], [u]) @ u >= 0).givens == (v.convex(f), v.differentiable(f))


def test_what_is_declared_of_a_family_holds_of_each_member():
    names = glossary("positive definite S_t", "convex f_t")
    S = names.term("S", [t])
    claim = names.close(names.term("f", [t], [b.trace(S)]) >= 0)
    assert claim.givens[0] == b.ForAll(t, v.positive_definite(S))
    assert [given.op for given in claim.givens] == ["forall", "forall"]
    assert Term("dim", (), s.dimension("d")).data == S.sort.args[0]
