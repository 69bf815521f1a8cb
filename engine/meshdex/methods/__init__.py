"""The methods, as functions of arrays and text, and the fits that ship. No storage."""
