"""Facts about intrinsics, as data: one file a family."""
