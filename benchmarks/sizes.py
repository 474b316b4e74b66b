"""Times each door on a small input and on one ten times as large, with peak memory.

Each copy of a part has a constant of its own, so that no answer can be remembered.
"""

import json
import tempfile
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from benchmarks.comparison import Row
from benchmarks.measure import PROOFBOOK, run, table

HEAD = """from proofbook import *
book = Workbook("sizes", title="Sizes")
u, v = symbols("u v", Vectors("d"))
x, D = symbols("x"), symbols("D", Laws(Reals))
"""
THEOREMS = """
@book.theorem("norm-{c}", norm(u + {c} * v) ** 2 <= 2 * norm(u) ** 2 + 2 * {c}**2 * norm(v) ** 2)
def norms(proof):
    proof.start(norm(u + {c} * v) ** 2)
    proof.le((norm(u) + {c} * norm(v)) ** 2)
    proof.le(2 * norm(u) ** 2 + 2 * {c}**2 * norm(v) ** 2)

@book.theorem("tail-{c}", P(abs(x) >= {c}, (x, D)) <= Rational(1, {c}), given=[E(x**2, (x, D)) <= 1])
def tails(proof):
    proof.start(P(abs(x) >= {c}, (x, D)))
    proof.le(E(abs(x), (x, D)) / {c})
    proof.le(sqrt(E(x**2, (x, D))) / {c})
"""
DISPLAYS = r"""
Let $x > 0$. Then
\begin{align*}
(x + C)^2 - C^2 &= x^2 + 2 \cdot C x \\ &\ge 2 \cdot C \log(1 + x).
\end{align*}
\[ \sum_{t=1}^{n} (C a_t - C a_{t+1} + 1) = C (a_1 - a_{n+1}) + n \]
"""
CLAIMS: list[Row] = [
    {"claim": "log(1 + C*x) <= C*x", "given": ["x > 0"]},
    {"claim": "E[X + C]^2 <= E[(X + C)^2]", "declare": ["random X"]},
    {"claim": "||u + C*v|| <= ||u|| + C*||v||", "declare": ["vector u, v"]},
    {
        "claim": "Sum(a[t] - a[t+1], (t, 1, n)) <= C*a[1]",
        "given": ["a[t] >= 0", "n >= 1"],
        "declare": ["integer n"],
    },
    {"claim": "E[X^2] <= C*E[X]^2", "declare": ["random X"]},
]


def _written(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def _claim(_folder: Path, size: int) -> tuple[object, ...]:
    ends = range(1, 2 * size + 1)
    sides = [" + ".join(part.replace("C", str(c)) for c in ends) for part in ("E[X]^2/C", "E[X^2]/C")]
    return "check", " <= ".join(sides), "--declare", "random X"


def _claim_file(folder: Path, size: int) -> tuple[object, ...]:
    rows = [json.dumps(row).replace("C", str(c + 2)) for c in range(2 * size) for row in CLAIMS]
    return "check", "--file", _written(folder / "claims.jsonl", "\n".join(rows))


def _workbook(folder: Path, size: int) -> tuple[object, ...]:
    text = HEAD + "".join(THEOREMS.replace("{c}", str(c + 2)) for c in range(2 * size))
    return "audit", _written(folder / "sizes.py", text), "--out", folder / "report"


def _document(folder: Path, size: int) -> tuple[object, ...]:
    body = "".join(DISPLAYS.replace("C", str(c + 2)) for c in range(5 * size))
    text = "\\documentclass{article}\n\\begin{document}" + body + "\\end{document}\n"
    return "audit", _written(folder / "paper.tex", text), "--out", folder / "report"


DOORS: dict[str, Callable[[Path, int], tuple[object, ...]]] = {
    "`check`, 2 and 20 terms a side": _claim,
    "A claim file, 10 and 100 claims": _claim_file,
    "A workbook, 4 and 40 theorems": _workbook,
    "A document, 10 and 100 displays": _document,
}


def sizes(_claims: list[Row], _options: Namespace) -> None:
    rows = []
    for door, arguments in DOORS.items():
        runs = []
        for size in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                runs.append(run(*PROOFBOOK, *arguments(Path(folder), size), watch_memory=True))
        small, large = runs
        times = f"{small.seconds:.1f} s", f"{large.seconds:.1f} s", f"{large.seconds / small.seconds:.1f}"
        rows.append([door, *times, f"{small.megabytes:.0f} MB", f"{large.megabytes:.0f} MB"])
    table("Sizes", ["Input", "Small", "Large", "Ratio", "Memory, small", "Memory, large"], rows)
