"""Bit-vector terms, their values, and the solver. Nothing here knows an instruction."""
