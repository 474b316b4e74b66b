"""A symbolic proof-checking workbook. `docs/workbooks.md` describes the public names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proofbook.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        # `from proofbook import kernel` asks here first, and must not cost the import of sympy.
        from importlib.util import find_spec

        if (name == "__all__" or not name.startswith("_")) and find_spec(f"{__name__}.{name}") is None:
            # Each file of a workbook asks for dozens of names, and need not look for a module each time.
            return globals().setdefault(name, getattr(import_module("proofbook.api"), name))
        raise AttributeError(f"module 'proofbook' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(import_module("proofbook.api").__all__)
