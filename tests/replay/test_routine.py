"""A printed proof is valid only if its lines, and not the prover, do the work."""

import pytest

import proofbook as pb
from proofbook import Eq, exp, log, sqrt
from proofbook.settings import Settings
from proofbook.workbook.checking.in_process import check_result

x, y, z = pb.symbols("x y z")


@pytest.mark.parametrize(
    ("statement", "given", "lines", "verdict"),
    [
        (exp(x) >= 1 + x, [], [y**2 >= 0], "incomplete"),
        (exp(x) >= 1 + x, [], [x**2 >= 0, exp(x) > 0], "incomplete"),
        (log(x) <= x - 1, [x > 0], [x + 1 > 0], "incomplete"),
        (x**2 + y**2 + z**2 >= x * y + y * z + z * x, [], [x**2 >= 0], "incomplete"),
        (pb.sin(x) >= x - x**3 / 6, [x >= 0], [pb.cos(x) <= 1], "incomplete"),
        (exp(x) >= 1 + x, [], [exp(x) - x >= 1], "valid"),
        (x**2 + y**2 >= 2 * x * y, [], [(x - y) ** 2 >= 0], "valid"),
        (
            Eq((x + y) ** 2, x**2 + 2 * x * y + y**2),
            [],
            [Eq((x + y) ** 2, x * (x + y) + y * (x + y))],
            "valid",
        ),
        (log(x) / x <= 1 - 1 / x, [x > 0], [log(x) <= x - 1], "valid"),
        (2 * sqrt(x * y) <= x + y, [x > 0, y > 0], [x + y - 2 * sqrt(x * y) >= 0], "valid"),
    ],
)
def test_the_statement_must_follow_from_the_lines_by_a_routine_step(statement, given, lines, verdict):
    item = pb.Workbook("routine").theorem("t", statement, given=given, at="Theorem 1")
    item.printed(lambda proof: [proof.have(line) for line in lines] and None)
    entry = check_result(item, Settings())
    assert entry["printed_proof"] == verdict, entry.get("printed_gap")
    assert ("routine" in entry.get("printed_gap", "")) == (verdict == "incomplete")
