import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofbook.kernel import FACTS, Evidence, Goal, Point, Proof, Refusal, reduce
from proofbook.language import sorts
from proofbook.language.encoding import DamagedData
from proofbook.language.parser import parse_claim, parse_relation
from proofbook.language.terms import num, var
from proofbook.replay.encoding import ProofReader, ProofWriter

x = var("x")


def reopened(writer):
    return ProofReader(json.loads(json.dumps(writer.tables())))


def test_every_fact_comes_back_with_its_names():
    writer = ProofWriter()
    places = {name: writer.claim(fact.shown) for name, fact in FACTS.items()}
    reader = reopened(writer)
    for name, fact in FACTS.items():
        assert reader.claim(places[name]) == fact.shown
        assert str(reader.claim(places[name])) == str(fact.shown)


def test_a_deep_proof_of_huge_numbers_comes_back():
    parameters = (num(-(7**9000), 3), sorts.INT, (True, 1, "a", -(7**9000)))
    proof = Proof("leaf", parameters)
    for _ in range(20_000):
        proof = Proof("step", (), (proof,))
    writer = ProofWriter()
    place = writer.proof(proof)
    back, depth = reopened(writer).proof(place), 0
    while back.children:
        back, depth = back.children[0], depth + 1
    assert (depth, back.parameters) == (20_000, parameters)


def test_a_few_rows_cannot_stand_for_an_endless_tree():
    terms = [["pi", [], None, ""], *[["add", [n, n], None, ""] for n in range(60)]]
    with pytest.raises(DamagedData, match="too large"):
        ProofReader({"sorts": [], "terms": terms, "proofs": []})


@pytest.mark.parametrize(
    "row",
    [
        ["neg", [0], None, ""],
        ["num", [], "1/0", ""],
        ["num", [], 0.5, ""],
        ["bound", [], [-1, 0], ""],
        ["var", [], [1, 0], ""],
        ["add", [], None, ""],
        ["launch", [], None, ""],
    ],
)
def test_a_bad_term_is_refused(row):
    with pytest.raises(DamagedData):
        ProofReader({"sorts": [["real", [], ""]], "terms": [row], "proofs": []})


def slots(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from slots(data[key])


WORDS = st.sampled_from(["term", "sort", "integer", "lam", "named", "vector", "law", "dim", "apply", "1/2"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 12) | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.data())
def test_damage_is_named_or_harmless(data):
    writer, proof = ProofWriter(), Proof("fact", ("a", ((x, num(1)),), sorts.REAL), (Proof("leaf"),))
    stored = {
        "claim": writer.claim(parse_claim("Sum(x/k, (k, 1, 3)) > 0", ["x > 0"])),
        "evidence": writer.evidence(Evidence("proved", proof, Point(((x, num(1)),), proof))),
        "tables": writer.tables(),
    }
    holder, key = data.draw(st.sampled_from(list(slots(stored))))
    holder[key] = data.draw(JUNK)
    try:
        reader = ProofReader(stored["tables"])
        claim, evidence = reader.claim(stored["claim"]), reader.evidence(stored["evidence"])
    except DamagedData:
        return
    assert claim.statement.sort == sorts.BOOL and isinstance(evidence.verdict, str)


@pytest.mark.parametrize(("effort", "seed"), [(1000, "pow"), (1000, -1), (1000, 2**40), (True, 7), ("9", 0)])
def test_damaged_solver_settings_are_refused(effort, seed):
    with pytest.raises(Refusal, match="unknown settings"):
        reduce(Goal((), parse_relation("x^2 >= 0")), "arithmetic", (), "real", effort, seed)
