"""Off-the-shelf tools, run over a claim file for comparison."""
