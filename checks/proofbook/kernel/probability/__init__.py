"""The rules of probability that a single listed fact cannot express."""
