"""A symbolic proof-checking workbook."""
