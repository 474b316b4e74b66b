"""The table of facts, a file a subject. Importing this package fills the table."""

from importlib import import_module
from pkgutil import iter_modules

from proofbook.kernel.facts.table import FACTS, Fact

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["FACTS", "Fact"]
