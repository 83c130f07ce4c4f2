"""From Docs to word vectors, through PyTorch or ONNX Runtime."""
