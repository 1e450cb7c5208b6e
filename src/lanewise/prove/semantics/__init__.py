"""The meaning of IR: running a function on terms gives all that it can be seen to do."""
