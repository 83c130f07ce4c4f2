"""The spaCy components, and what is done to whole pipelines."""
