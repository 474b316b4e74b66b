"""Measures proofbook against its peers and its own targets. Run `python -m benchmarks --help`."""
