"""The path by which documents are added, replaced and deleted."""
