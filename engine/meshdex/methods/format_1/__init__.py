"""The scorer of format 1's fit files, which are still applied but no longer made."""
