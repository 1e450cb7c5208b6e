"""Run the recipes of docs/recipes.md as they are written there."""

import re
import shlex
import subprocess
import sys

from . import tools

RECIPES = (tools.ROOT / "docs" / "recipes.md").read_text()


def run(command, folder):
    program, *arguments = shlex.split(command)
    start = {"lanewise": [sys.executable, "-m", "lanewise"], "python": [sys.executable]}.get(
        program, [program]
    )
    if start == [program] and not program.startswith("./"):
        tools.find_program(program)
    return subprocess.run([*start, *arguments], cwd=folder, capture_output=True, text=True, check=False)


def follow(commands, folder):
    """Each command must succeed with no warning. Returns what the last one prints."""
    for command in commands:
        done = run(command, folder)
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        assert not done.stderr or command.startswith("lanewise"), f"{command}\n{done.stderr}"
    return done.stdout


def recipe(title):
    section = RECIPES.partition(f"\n## {title}\n")[2]
    return re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1].splitlines()
