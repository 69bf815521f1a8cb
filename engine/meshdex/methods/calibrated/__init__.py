"""One small model that gives any descriptor a probability, from features common to all."""
