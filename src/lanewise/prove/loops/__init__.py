"""The two ways to deal with loops: by induction, and else by unrolling."""
