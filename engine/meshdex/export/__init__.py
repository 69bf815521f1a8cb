"""A writer for each format of output."""
