"""From files to a stream of headings, blocks, words and formulas."""
