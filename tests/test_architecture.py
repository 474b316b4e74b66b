"""Imports go one way, and the trusted code imports only what it is allowed to."""

import ast
import re
import sys
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1] / "checks"
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(ROOT.rglob("*.py"))
}
# A part may import only from the layers before its own.
LAYERS = [
    {"version", "settings", "results", "tuning"},
    {"language", "status", "workers"},
    {"numerics"},
    {"kernel"},
    {"replay"},
    {"search"},
    {"workbook"},
    {"toolbox", "documents", "render", "migration"},
    {"runner"},
    {"api", "cli", "pytest_plugin"},
    {"__main__"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}
POSIX_ONLY = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "termios"}


@cache
def nodes(module):
    return list(ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))))


def imports(module):
    """Everything that a module imports, also inside its functions."""
    package = module if MODULES[module].name == "__init__.py" else module.rpartition(".")[0]
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{a.name}" if f"{base}.{a.name}" in MODULES else base for a in node.names)


def part_of(module):
    return module.split(".")[1] if module.startswith("proofbook.") else None


def reached_from(part):
    pending, reached = [module for module in MODULES if part_of(module) == part], set()
    while pending:
        if (module := pending.pop()) not in reached:
            reached.add(module)
            pending += imports(module) if module in MODULES else []
    return reached


def test_imports_go_one_way():
    backwards = [
        (module, other)
        for module in MODULES
        for other in imports(module)
        if part_of(module)
        and part_of(other) not in (None, part_of(module))
        and LEVELS[part_of(other)] >= LEVELS[part_of(module)]
    ]
    assert not backwards


@pytest.mark.parametrize("part", ["kernel", "replay"])
def test_the_trusted_code_needs_only_z3_and_arb(part):
    libraries = {module.partition(".")[0] for module in reached_from(part)}
    assert libraries - sys.stdlib_module_names <= {"proofbook", "z3", "flint"}
    assert "random" not in libraries and "proofbook" not in reached_from(part)


def test_the_kernel_neither_reads_nor_prints_latex():
    assert not [module for module in reached_from("kernel") if "latex" in module or "parser" in module]


def test_the_renderer_sees_only_results():
    assert not {part_of(module) for module in reached_from("render")} & {"kernel", "search", "workbook"}


def test_no_text_is_executed():
    banned = {"eval", "exec", "sympify", "parse_expr"}
    for module in MODULES:
        called = [node.func for node in nodes(module) if isinstance(node, ast.Call)]
        assert not {getattr(function, "id", "") for function in called} & banned, module
        assert not {getattr(function, "attr", "") for function in called} & (banned - {"eval"}), module


def test_nothing_needs_posix():
    for module in MODULES:
        assert not set(imports(module)) & POSIX_ONLY, module
        assert not {getattr(node, "attr", "") for node in nodes(module)} & {"SIGALRM", "SIGKILL", "fork"}


def trusted_parts():
    """What the kernel and the replay import, by the rows of the table in the docs."""
    kernel = {module for module in reached_from("kernel") if module in MODULES}
    replay = {module for module in reached_from("replay") if module in MODULES} - kernel
    facts = {module for module in kernel if module.startswith("proofbook.kernel.facts")}
    by_part = {part: {m for m in kernel if part_of(m) == part} for part in ("kernel", "language")}
    return {
        "Rules": by_part["kernel"] - facts,
        "Facts": facts,
        "Terms": by_part["language"],
        "Replay": replay,
    }


def test_the_docs_list_the_trusted_code_and_its_size():
    page = (ROOT.parent / "docs" / "replay.md").read_text(encoding="utf-8")
    for name, modules in trusted_parts().items():
        row = re.search(rf"^\| {name} \|(.*)\| ([\d,]+) \|$", page, re.MULTILINE)
        lines = sum(len(MODULES[module].read_bytes().splitlines()) for module in modules)
        assert abs(int(row[2].replace(",", "")) - lines) <= lines / 10, f"{name} has {lines} lines"
        listed = re.findall("`(.*?)`", row[1])
        for path in [MODULES[module].relative_to(ROOT / "proofbook") for module in modules]:
            assert any(map(path.is_relative_to, listed)), path
