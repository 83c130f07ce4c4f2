"""Finding the words to tag, and choosing their senses."""
