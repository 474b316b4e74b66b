"""Imports go one way, and the trusted code imports only what it is allowed to."""

import ast
import re
import sys
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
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


def test_no_files_import_each_other():
    """Imports for types, and those inside functions, count too."""
    graph = {module: {other for other in imports(module) if other in MODULES} for module in MODULES}
    # A file may take the public names from `proofbook`, which loads them only when they are asked for.
    graph["proofbook"] = set()
    TopologicalSorter(graph).prepare()


def test_a_door_imports_only_the_public_module_of_the_search():
    doors = [module for module in MODULES if part_of(module) not in ("search", "migration")]
    inside = [
        (door, other) for door in doors for other in imports(door) if other.startswith("proofbook.search.")
    ]
    assert not inside


def test_no_tactic_imports_the_prover():
    users = {module for module in MODULES if "proofbook.search.core.prover" in imports(module)}
    assert users <= {"proofbook.search.engine", "proofbook.search.attempt"}


def test_no_two_classes_have_one_name():
    classes = [node.name for module in MODULES for node in nodes(module) if isinstance(node, ast.ClassDef)]
    assert not [name for name, count in Counter(classes).items() if count > 1]


def is_a_test(node):
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", "") in ("bool", "any", "all", "isinstance")
    name = getattr(node, "id", getattr(node, "attr", ""))
    is_negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return is_negated or isinstance(node, ast.Compare | ast.BoolOp) or name.startswith(("is_", "has_"))


def test_no_condition_hides_in_a_repetition():
    """Write `if`, and not `[x] * flag`."""
    hidden = [
        (module, node.lineno)
        for module in MODULES
        for node in nodes(module)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and is_a_test(node.right)
        if isinstance(node.left, ast.List | ast.Tuple | ast.JoinedStr)
        or isinstance(getattr(node.left, "value", 0), str)
    ]
    assert not hidden
