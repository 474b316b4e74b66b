"""Reads LaTeX and Markdown documents, and checks the steps that they display."""
