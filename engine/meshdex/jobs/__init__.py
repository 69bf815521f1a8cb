"""Durable background work on an index."""
