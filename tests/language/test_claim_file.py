import io

import pytest

from proofbook.language.claim_file import MAX_LINE, TypedClaim, read_entries
from proofbook.language.parser import ParseError, parse_claim

CLEAN = '{"id": "é", "claim": "2×x > 0", "given": ["x > 0"]}\n\n{"claim": "n >= n", "integers": ["n"]}\n'


def read(content):
    return list(read_entries(io.BufferedReader(io.BytesIO(content))))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_reads_the_same(encoding, newline):
    expected = [TypedClaim("é", 1, "2×x > 0", ("x > 0",)), TypedClaim(3, 3, "n >= n", (), ("n",))]
    assert read(CLEAN.replace("\n", newline).encode(encoding)) == expected


def test_a_stray_byte_spoils_only_the_claim_that_holds_it():
    first, second = read('{"claim": "2×x > 0"}\n{"claim": "x > 0", "source": "é"}'.encode("latin-1"))
    assert second == TypedClaim(2, 2, "x > 0")
    with pytest.raises(ParseError, match="save the file as UTF-8"):
        parse_claim(first.claim)


def test_a_line_may_declare():
    assert read(b'{"claim": "E[X] = 0", "declare": "random X"}')[0].declare == ("random X",)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"claim": "x > 0", "givens": []}', "did you mean 'given'"),
        ('{"claim": "x > 0", "claim": "x < 0"}', "appears twice"),
        ('{"claim": "x > 0", "given": [1]}', "list of strings"),
        ('{"id": "a"}', "needs a 'claim'"),
        ('{"claim": "x > 0"', "column 18"),
        (r'{"claim": "x \le 0"}', "lone backslash"),
        ("x > 0", "one JSON object"),
        pytest.param('{"claim": ' + "[" * 500_000, "nested too deeply|not one JSON", id="nested"),
        pytest.param("x" * (3 * MAX_LINE), "longer than the limit", id="long"),
    ],
)
def test_a_bad_line_spoils_only_itself(line, message):
    bad, good = read(f'{line}\n{{"claim": "1 = 1"}}'.encode())
    assert any(part in bad.error for part in message.split("|"))
    assert good == TypedClaim(2, 2, "1 = 1")
