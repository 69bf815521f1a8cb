"""Describing, checking and rebuilding an index, and where its vectors live."""
