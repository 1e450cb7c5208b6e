"""`python -m lanewise` is the `lanewise` command."""

from .cli import run

run()
