"""What is in force at each step: hypotheses, definitions, earlier lines, and what words say of symbols."""
