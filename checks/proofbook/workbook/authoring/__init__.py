"""What an author writes: results, proof scripts, hints and expressions."""
