"""What the tool or back end that reads the output can take."""
