"""Checks a workbook's results, and writes them down."""
