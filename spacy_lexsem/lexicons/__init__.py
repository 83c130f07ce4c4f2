"""Lexical resources, with no knowledge of spaCy."""
