import json
import os
import signal
import sys
import time
from importlib import import_module

import psutil
import pytest

from proofbook import workers
from proofbook.runner import claims

needs_fork = pytest.mark.skipif(workers.start_method() != "fork", reason="the worker must see a patch")


def claim_file(folder, *rows):
    path = folder / "my claims.jsonl"
    path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows))
    return path


@pytest.mark.parametrize(
    ("arguments", "status", "shown"),
    [
        (["x^2 >= 0"], 0, ["proved  x^2 >= 0", "50 digits"]),
        (["-x^2 <= 0"], 0, ["proved"]),
        (["-x < 1", "--given", "-1 < x"], 0, ["proved"]),
        (["n*m*(n*m - 1) >= 0", "--integer", "n, m"], 0, ["proved"]),
        (["x^2 > 0"], 1, ["refuted", "x = 0"]),
        (["x/x = 1"], 1, ["conditional", "Undefined at", "x != 0"]),
        (["E[X]^2 <= E[X^2]", "--declare", "random X"], 0, ["proved", "random X", "taken to be finite"]),
        (["Sum(x_i*y_i, (i, 1, 2)) = Sum(x_i, (i, 1, 2))*Sum(y_i, (i, 1, 2))/2"], 1, ["refuted", "x[i]"]),
        (["x = 5", "--given", "x > 1", "--given", "x < 0"], 1, ["vacuous"]),
    ],
)
def test_a_verdict_and_its_status(cli, arguments, status, shown):
    done = cli("check", *arguments)
    assert (done.status, done.err) == (status, "")
    assert all(part in done.out for part in shown), done.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1/2n > 0"], "ambiguous"),
        (["||x||*||y|| = |x*y|"], "declare 'vector x'"),
        (["--latex", "\tan 2x = 2\tan x"], "lone backslash of \\tan"),
        (["x > 0", "--declare", "vectr x"], "did you mean 'vector'"),
        (["sqr(x) > 0"], "sqrt"),
        (["9^9^9^9 > 0"], "limit"),
        (["(" * 100_000 + "x"], "limit"),
        (["__import__('os').system('true')"], "column"),
        ([], "either a claim"),
        (["paper.tex"], "proofbook audit"),
        (["x > 0", "--timeout", "nan"], "seconds"),
        (["--file", "missing.jsonl"], "does not exist"),
        (["--file", os.devnull], "holds no claim"),
        (["--file", os.devnull, "--given", "x > 0"], "in each line"),
    ],
)
def test_bad_input_gets_a_message(cli, arguments, message):
    done = cli("check", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err and "Traceback" not in done.err


def test_a_bad_line_spoils_only_itself(cli, tmp_path):
    rows = [{"id": "a", "claim": "x^2 > 0"}, "{", {"claim": "x >"}, {"id": 7, "claim": "1 < 2"}]
    done = cli("check", "--json", "--file", claim_file(tmp_path, *rows))
    lines = [json.loads(line) for line in done.out.splitlines()]
    assert [(line["id"], line["verdict"]) for line in lines] == [
        ("a", "refuted"),
        (2, "error"),
        (3, "error"),
        (7, "proved"),
    ]
    assert lines[0]["witness"] == {"x": "0"} and "JSON" in lines[1]["message"]
    assert all({"method", "seconds"} <= line.keys() for line in lines)
    assert done.status == 2


def test_an_id_cannot_write_to_the_terminal(cli, tmp_path):
    done = cli("check", "--file", claim_file(tmp_path, {"id": "\x1b]0;title\x07", "claim": "1 < 2"}))
    assert "title" in done.out and "\x1b" not in done.out and "\x07" not in done.out


@needs_fork
@pytest.mark.parametrize(
    ("mishap", "status", "reason"),
    [
        (lambda: time.sleep(600), 3, "clock"),
        (lambda: os._exit(9), 3, "died"),
        (lambda: {}["bug"], 4, "KeyError"),
    ],
)
def test_a_mishap_costs_one_undecided(cli, tmp_path, monkeypatch, mishap, status, reason):
    search = import_module("proofbook.search")
    real = search.decide
    monkeypatch.setattr(claims, "CLOCK_MARGIN", 0.3)
    monkeypatch.setattr(claims, "GRACE_SECONDS", 0)
    monkeypatch.setattr(search, "decide", lambda c, *rest: mishap() if c.variables else real(c, *rest))
    path = claim_file(tmp_path, {"claim": "x = x"}, {"claim": "1 < 2"})
    done = cli("check", "--json", "--jobs", 1, "--file", path)
    first, second = map(json.loads, done.out.splitlines())
    assert (first["verdict"], second["verdict"], done.status) == ("undecided", "proved", status)
    assert reason in first["reason"]


def test_a_simple_claim_needs_no_slow_import(python):
    _, imports = python("-X", "importtime", "-m", "proofbook", "check", "x^2 >= 0").communicate()
    names = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "flint" in names and not names & {"z3", "sympy", "numpy", "rich", "jinja2"}


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_the_command(python, tmp_path, ending):
    path = claim_file(tmp_path, *[{"claim": f"exp(x) >= x - {k}"} for k in range(20_000)])
    with python("-m", "proofbook", "check", "--json", "--jobs", 2, "--file", path) as process:
        assert "proved" in process.stdout.readline()
        assert psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, ending))
        # The workers hold these pipes too, so they close only when the last one has gone.
        _, errors = process.communicate(timeout=60)
    assert "Traceback" not in errors
    assert process.returncode == {"SIGINT": 130, "SIGKILL": -9}[ending]
