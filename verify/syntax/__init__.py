"""LaTeX -> trees with spans. Ambiguity stays open; slips are repaired and recorded."""
