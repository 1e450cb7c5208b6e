"""All edits to a module: the Rewriter, which makes each one to a function, and those built on it."""
