"""Whether one behaviour refines another, and whether the modules around them agree."""
