"""Terms, their sorts and domains, and their written forms."""
