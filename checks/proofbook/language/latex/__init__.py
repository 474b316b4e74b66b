"""Terms as LaTeX, with the brackets that a textbook would print and no others."""

from proofbook.language.latex import algebra, statements  # noqa: F401  (each lists its printers)
from proofbook.language.latex.core import membership_to_latex, to_latex
from proofbook.language.latex_names import name_to_latex, sort_to_latex, text_to_latex

__all__ = ["membership_to_latex", "name_to_latex", "sort_to_latex", "text_to_latex", "to_latex"]
