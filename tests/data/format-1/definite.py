"""The workbook whose report, as release 0.1 wrote it, is in `arrays/`. It prints a definite matrix."""

from proofbook import SymmetricMatrices, Vectors, Workbook, positive_definite, symbols

book = Workbook("arrays", "Arrays")
M = symbols("M", SymmetricMatrices("n"))
u = symbols("u", Vectors("n"))

book.lemma("form", u @ M @ u > 0, given=[positive_definite(M), u @ u > 0])
