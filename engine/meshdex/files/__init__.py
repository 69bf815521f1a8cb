"""Opening a user's file and cutting it into records, and writing one safely."""
