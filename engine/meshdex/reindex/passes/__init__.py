"""A module for each method that assigns. Its `score` makes one pass over the corpus."""
