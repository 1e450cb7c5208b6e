"""The intrinsics of GPUs. None is computed: they are only narrowed, kept whole, or followed in memory."""
