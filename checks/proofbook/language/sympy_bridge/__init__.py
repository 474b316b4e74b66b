"""Terms to sympy and back. Importing this package imports sympy.

sympy simplifies as it builds and forgets domains, so what comes back from it is only a suggestion.
"""

from proofbook.language.sympy_bridge.assumptions import givens_of, index_ranges, with_sizes
from proofbook.language.sympy_bridge.reading import from_sympy
from proofbook.language.sympy_bridge.writing import Opaque, to_sympy

__all__ = ["Opaque", "from_sympy", "givens_of", "index_ranges", "to_sympy", "with_sizes"]
