"""Text to types, constants, forms, blocks and entities."""
