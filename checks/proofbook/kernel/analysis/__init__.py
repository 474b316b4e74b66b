"""The rules for derivatives, limits, series and integrals."""
