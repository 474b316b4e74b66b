"""The prover for inequalities and identities between real expressions. `search/scalar.py` is its entry."""
