"""Find things in text without parsing it."""
