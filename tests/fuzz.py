"""Coverage-guided fuzzing of the readers. It needs atheris, and pytest does not run it.

python tests/fuzz.py TARGET -max_total_time=60
"""

import io
import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["proofbook"]):
    from proofbook.documents.formulas.claims import parse_latex_claim
    from proofbook.kernel import FACTS, Evidence, Point, Proof, Refusal, judge
    from proofbook.language.claim_file import read_entries
    from proofbook.language.encoding import DamagedData
    from proofbook.language.latex import to_latex
    from proofbook.language.parser import ParseError, parse_claim, parse_relation
    from proofbook.language.terms import num
    from proofbook.language.text import to_text
    from proofbook.replay.encoding import ProofReader, ProofWriter
    from proofbook.replay.rechecking import replayed

LINES = (Path(__file__).parent / "data" / "field.jsonl").read_bytes().splitlines()


def read_claims(data):
    entries = read_entries(io.BufferedReader(io.BytesIO(data)))
    for text in (data.decode(errors="replace"), *[entry.claim for entry in entries]):
        try:
            claim = parse_claim(text)
        except ParseError as error:
            assert str(error).endswith("^")
            continue
        assert claim.formula is not None
        with suppress(ParseError):  # The printed form may be longer or deeper than a limit.
            assert parse_relation(to_text(claim.statement)) == claim.statement


def claim_seeds():
    yield from LINES[::10]
    yield from (json.loads(line)["claim"].encode() for line in LINES)
    yield "2|α₁|² ≤ √(n!) − 1e-9 and 0 < log(x, 2) ≠ π".encode()


def read_latex(data):
    with suppress(ParseError):
        assert parse_latex_claim(data.decode(errors="replace")).formula is not None


def latex_seeds():
    yield from (to_latex(parse_claim(json.loads(line)["claim"]).statement).encode() for line in LINES)
    yield rb"\mathbb{E}[\hat{x}_i'] \le \operatorname{tr}(A^\top B^{-1}) + p(x \mid y) \cdot \|v\|^2"


def read_proofs(data):
    try:
        stored = json.loads(data)
        tables, claim, evidence = stored
    except (ValueError, TypeError, RecursionError):
        return
    with suppress(DamagedData, Refusal):
        reader = ProofReader(tables)
        claim = reader.claim(claim)
        to_text(claim.statement)
        judge(claim, reader.evidence(evidence))


def proof_seeds():
    for name, fact in list(FACTS.items())[::5]:
        writer = ProofWriter()
        values = tuple((x, num(1)) for x in fact.shown.variables[:1])
        proof = Proof("fact", (name, ()), (Proof("assumption"),))
        parts = writer.claim(fact.shown), writer.evidence(Evidence("proved", proof, Point(values, proof)))
        yield json.dumps([writer.tables(), *parts], separators=(",", ":")).encode()


@cache
def real_results():
    """Each result of a real audit as JSON: its key, its entry and its stored proofs."""
    with tempfile.TemporaryDirectory() as out:
        workbook = Path(__file__).parent / "data" / "sample_workbook.py"
        subprocess.run([sys.executable, "-m", "proofbook", "audit", workbook, "--out", out], check=True)
        results, proofs = (
            json.loads(Path(out, name).read_bytes()) for name in ("results.json", "proofs.json")
        )
    entries = {f"{book['id']}/{item['id']}": item for book in results["workbooks"] for item in book["items"]}
    return [(key, json.dumps([entry, proofs["items"][key]])) for key, entry in entries.items()]


def slots(container):
    for key in container if isinstance(container, dict) else range(len(container)):
        yield container, key
        if isinstance(container[key], dict | list):
            yield from slots(container[key])


def read_reports(data):
    """The bytes choose edits to a real result, since damaged JSON seldom gets past the JSON reader."""
    choices = atheris.FuzzedDataProvider(data)
    key, text = choices.PickValueInList(real_results())
    parts = json.loads(text)
    places = list(slots(parts))
    for _ in range(choices.ConsumeIntInRange(1, 3)):
        (container, at), (other, there) = choices.PickValueInList(places), choices.PickValueInList(places)
        values = [
            json.loads(json.dumps(other[there])),
            choices.ConsumeIntInRange(-1, 99),
            None,
            [],
            {},
            "",
            0.5,
        ]
        container[at] = choices.PickValueInList(values)
    replayed(key, *parts)


def report_seeds():
    return [bytes([number]) * 24 for number in range(len(real_results()))]


TARGETS = {
    "claims": (read_claims, claim_seeds),
    "latex": (read_latex, latex_seeds),
    "proofs": (read_proofs, proof_seeds),
    "reports": (read_reports, report_seeds),
}

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv[1]]
    corpus = Path(tempfile.mkdtemp(prefix="proofbook-fuzz-"))
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *sys.argv[2:]], target)
    atheris.Fuzz()
