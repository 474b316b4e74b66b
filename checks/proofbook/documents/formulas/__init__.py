"""From the tokens of a formula to a tree, and from a tree to a term."""
