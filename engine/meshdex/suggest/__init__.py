"""Ranking and suggesting descriptors for an article."""
