"""File formats, to Docs with gold senses; and Docs, to training batches."""
