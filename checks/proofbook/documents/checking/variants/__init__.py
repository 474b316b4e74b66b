"""Other readings of a step that fails as it stands. They prove under a condition, and never refute."""
