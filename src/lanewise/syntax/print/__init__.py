"""Entities and modules to text. Printing changes nothing."""
