"""The rules of reading: each lowers a verdict where something in the text is not understood."""
