"""The two ways to deal with loops: by induction where they go round in step, and else by unrolling."""
