"""Says how a proof goes, and what a failed claim should have been."""
