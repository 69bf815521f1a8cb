"""Loading a vocabulary, adding to it, and the re-indexing that each change calls for."""
