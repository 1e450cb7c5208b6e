"""Take values apart: vectors into lanes, and aggregates into leaves.

`table` has what all kinds share. A rule is shown each instruction after those that define its operands. It
asks the table for their parts, and tells it the parts of the result. Nothing is placed until the end: then
only what is used goes into the function, and a value is put together again only if something still needs it
whole.
"""
