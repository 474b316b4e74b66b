import pytest

from proofbook.language.decoding import UNDECODED, decode, read_text

TEXT = "% by José\nx + 1 ≤ x\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_character_may_be_split_between_chunks(encoding):
    assert "".join(decode(bytes([byte]) for byte in TEXT.encode(encoding))) == TEXT


def test_a_stray_byte_spoils_only_itself(tmp_path):
    path = tmp_path / "paper.tex"
    path.write_bytes(TEXT.encode().replace("é".encode(), "é".encode("latin-1")))
    assert read_text(path) == TEXT.replace("é", UNDECODED)
