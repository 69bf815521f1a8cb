"""The SQLite catalog, which is the truth, its SQL, and the Qdrant vectors that mirror it."""
