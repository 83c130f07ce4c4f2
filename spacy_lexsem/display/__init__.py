"""Views of annotated Docs."""
