"""Runs an audit: finds and loads workbooks, checks their items in parallel, and writes what came of it."""
