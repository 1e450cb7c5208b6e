"""The rules that split vector instructions into lanes."""
