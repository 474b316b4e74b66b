"""Goals, proofs, the rules of classical logic, and instances of general statements."""
