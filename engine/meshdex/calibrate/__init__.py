"""Fitting the scorer on an index's own documents."""
