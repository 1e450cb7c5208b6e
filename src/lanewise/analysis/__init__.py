"""Facts about functions, which passes and users may ask for. No analysis edits the IR."""
