"""What every tactic shares: the prover, its budget, its trace, matching and the library of lemmas."""
