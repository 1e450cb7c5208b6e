"""Run the pass, and hold it to what it promises of any input."""

import lanewise


def simplified(text):
    """The output, which is valid and which a second run leaves alone."""
    after = str(lanewise.run(lanewise.parse(text), "demanded,verify"))
    again = str(lanewise.run(lanewise.parse(after), "demanded"))
    assert again == after, f"a second run changes\n{after}\ninto\n{again}"
    return after


def verdicts(before, after, timeout=10):
    """Those of the functions that changed."""
    old, new = lanewise.parse(before), lanewise.parse(after)
    changed = [
        f.name
        for f, g in zip(old.functions, new.functions, strict=True)
        if before[f.start : f.end] != after[g.start : g.end]
    ]
    return lanewise.verify(old, new, functions=changed, timeout=timeout) if changed else []
