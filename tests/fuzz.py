"""Coverage-guided fuzzing of the readers. It needs atheris, and pytest does not run it.

python tests/fuzz.py claims -max_total_time=60
python tests/fuzz.py proofs -max_total_time=60
"""

import io
import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["proofbook"]):
    from proofbook.kernel import FACTS, Evidence, Point, Proof, Refusal, judge
    from proofbook.language.claim_file import read_entries
    from proofbook.language.encoding import DamagedData
    from proofbook.language.parser import ParseError, parse_claim, parse_relation
    from proofbook.language.terms import num
    from proofbook.language.text import to_text
    from proofbook.replay.encoding import Reader, Writer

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


def read_proofs(data):
    try:
        stored = json.loads(data)
        tables, claim, evidence = stored
    except (ValueError, TypeError, RecursionError):
        return
    with suppress(DamagedData, Refusal):
        reader = Reader(tables)
        claim = reader.claim(claim)
        to_text(claim.statement)
        judge(claim, reader.evidence(evidence))


def proof_seeds():
    for name, fact in list(FACTS.items())[::5]:
        writer = Writer()
        values = tuple((x, num(1)) for x in fact.shown.variables[:1])
        proof = Proof("fact", (name, ()), (Proof("assumption"),))
        parts = writer.claim(fact.shown), writer.evidence(Evidence("proved", proof, Point(values, proof)))
        yield json.dumps([writer.tables(), *parts], separators=(",", ":")).encode()


TARGETS = {"claims": (read_claims, claim_seeds), "proofs": (read_proofs, proof_seeds)}

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv[1]]
    corpus = Path(tempfile.mkdtemp(prefix="proofbook-fuzz-"))
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *sys.argv[2:]], target)
    atheris.Fuzz()
