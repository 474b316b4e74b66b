"""Finds and loads workbooks. A workbook is code, so only a named file or a marked folder is ever run."""

from __future__ import annotations

import atexit
import hashlib
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofbook.workbook.authoring.book import Workbook

MARKER = "WORKBOOK"
MARKER_TEXT = "This folder is a proofbook workbook: `proofbook audit` runs the Python in it.\n"
PACKAGE = Path(__file__).resolve().parents[1]


class LoadError(Exception):
    """A workbook cannot be found or run. The message gives the file and the line."""


def bundled_folder() -> Path:
    """In a checkout, its own `derivations/`; else the copy that the wheel carries."""
    checkout = PACKAGE.parents[1] / "derivations"
    return checkout if PACKAGE.parent.name == "checks" and checkout.is_dir() else PACKAGE / "derivations"


def bundled_workbooks() -> list[Path]:
    """The folders of the audited texts."""
    found = sorted(path.parent for path in bundled_folder().glob("*/__init__.py"))
    if not found:
        raise LoadError(f"this installation has no workbooks in {bundled_folder()}")
    return found


def workbooks_at(path: Path) -> list[Path]:
    """A Python file, a marked folder, or the marked folders in a folder that holds nothing else."""
    if not path.is_dir():
        return [path.parent if path.name == "__init__.py" else path] if path.suffix == ".py" else []
    if (path / MARKER).is_file():
        return [path]
    marked = marked_folders_in(path)
    return marked if all(entry in marked or _is_incidental(entry) for entry in path.iterdir()) else []


def marked_folders_in(folder: Path) -> list[Path]:
    """Those directly inside it."""
    return sorted(marker.parent for marker in folder.glob(f"*/{MARKER}") if marker.is_file())


def _is_incidental(entry: Path) -> bool:
    """What tools leave beside workbooks, a report among them."""
    is_report = (entry / "results.json").is_file() and (entry / "proofs.json").is_file()
    return is_report or entry.name.startswith(".") or entry.name in ("__pycache__", "__init__.py")


def load_workbooks(paths: Iterable[Path]) -> list[Workbook]:
    """Runs each. Raises `LoadError`, also if two have one id."""
    books: dict[str, Workbook] = {}
    for path in paths:
        book = load_workbook(path)
        if books.setdefault(book.id, book) is not book:
            raise LoadError(f"{path}: another workbook already has the id '{book.id}'")
    return list(books.values())


def load_workbook(path: Path) -> Workbook:
    """Runs a file, or a folder's `__init__.py`, and gives its `book`. Raises `LoadError`."""
    from proofbook.workbook.authoring.book import Workbook

    source = path / "__init__.py" if path.is_dir() else path
    if not source.is_file():
        raise LoadError(f"{source} does not exist")
    with running_code_of(source):
        module = _import(path.resolve(), source.resolve())
    book = getattr(module, "book", None)
    if not isinstance(book, Workbook):
        raise LoadError(f'{source} defines no workbook: it needs a line like book = Workbook("my-paper")')
    return book


def _import(path: Path, source: Path) -> ModuleType:
    """As part of a package that stands for the folder around it, so `sys.path` need not change.

    A script beside the workbook then runs only if the workbook asks for it, by a relative import.
    """
    parent = "_workbooks_" + hashlib.sha256(bytes(path.parent)).hexdigest()[:12]
    if parent not in sys.modules:
        sys.modules[parent] = module_from_spec(ModuleSpec(parent, None, is_package=True))
        sys.modules[parent].__path__ = [str(path.parent)]
        atexit.register(_unload, parent)
    name = f"{parent}.{(path.name if path.is_dir() else path.stem).replace('.', '-')}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, source)
        if spec is None or spec.loader is None:
            raise ImportError("it is not a Python file")
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _unload(package: str) -> None:
    """The command leaves without Python's own clean-up, which would close a workbook's open files."""
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{package}."):
            vars(module).clear()


@contextmanager
def running_code_of(source: Path) -> Iterator[None]:
    """Turn whatever a workbook's code raises into a `LoadError`."""
    # Python judges bytecode by size and the second of the last change, so it can miss a quick edit.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        raise LoadError(_explain(error, source)) from None
    finally:
        sys.dont_write_bytecode = before


def _explain(error: BaseException, source: Path) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{shown_path(error.filename)}:{error.lineno}: {type(error).__name__}: {error.msg}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_authors(frame.filename)]
    what = f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError) and (source.parent / f"{error.name}.py").exists():
        what += f"; import a file beside this one as .{error.name}"
    if not frames:
        return f"{shown_path(str(source))}: {what}"
    return f"{shown_path(frames[-1].filename)}:{frames[-1].lineno}: {what}\n  {frames[-1].line}"


def _is_authors(filename: str) -> bool:
    path = Path(filename)
    libraries = [PACKAGE, *[Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]]
    is_library = filename.startswith("<") or any(map(path.is_relative_to, libraries))
    return path.is_relative_to(bundled_folder()) or not is_library


def shown_path(filename: str) -> Path:
    """From the current folder, if the file is in it."""
    path = Path(filename)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
