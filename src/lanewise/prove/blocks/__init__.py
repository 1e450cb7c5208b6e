"""Prove a rewrite that keeps the control flow block by block, at a cost that grows only with the size."""
