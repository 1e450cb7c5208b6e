"""Fuzz the reader, the verifier, `lower` and the printer, with LLVM as the judge of what is valid.

    python tests/fuzz.py mutations --minutes 10     changed tokens and lines
    python tests/fuzz.py layouts --minutes 10       the same tokens, spaced and quoted differently
    python tests/fuzz.py stress --minutes 10        the output of llvm-stress
    python tests/fuzz.py atheris --minutes 10       bytes, guided by coverage (pip install atheris)

Inputs start from generated programs, the small cases, and the corpus if it is there. The smallest input for
each kind of finding is saved in `--out`, and the exit status is 1 if there is any.
"""

import argparse
import itertools
import random
import re
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

import lanewise
from lanewise.ir.errors import InternalError
from support import programs, tools

SECONDS_PER_INPUT = 10
LARGEST_SEED = 6000
COUNTS = Counter()
# Not the product's own tokenizer, whose mistakes would then go unseen.
TOKEN = re.compile(r';[^\r\n]*|(?s:/\*.*?\*/)|[%@!$c]?"[^"]*":?|[%@!#$^]?[-+\w$.\\]+:?|\S', re.ASCII)
ODD_TOKENS = """
    0 1 -1 3 64 255 65537 4294967296 18446744073709551616 -9223372036854775809 u0xFF s0xFF 007 1.5 1e400 -0.0
    0x7FF8000000000001 0xH7C00 0xK7FFF8000000000000000 undef poison zeroinitializer null none true
    i1 i7 i128 i0 half bfloat x86_fp80 fp128 ppc_fp128 ptr void label token metadata {} <{}> [] <> ... vscale
    volatile atomic nsw exact fast inbounds tail musttail addrspace(1) align
    %0 %"" @0 @"" !0 !{} #0 " ; \\ : *
""".split()
SEPARATORS = ["\n", "\n  ", "\t", "  ", "\r\n", "\r", ' ; " } %x\n', ";{\n", ' ;"\r', "\n\n", "", "", ""]
SEPARATORS += [" ; poison * <2 x i8> @main( %0 = alloca {\n", " ; a, !dbg !0, !tbaa !77, !range !1\n"]


class Hang(BaseException):
    """No handler in the product may swallow it."""


def tokens_of(text):
    return [token for token in TOKEN.findall(text) if not token.startswith((";", "/*"))]


def meaning(text):
    """The tokens, whatever the quoting of names."""
    plain = re.compile(r'([%@]?)"([-a-zA-Z$._][-\w$.]*)"(:?)', re.ASCII)
    return [
        "".join(name.groups()) if (name := plain.fullmatch(token)) and (name[1] or name[3]) else token
        for token in tokens_of(text)
    ]


def seeds(with_files):
    """Small valid modules, each with an installed LLVM that should accept it. Any `llvm-as-N` is used."""
    installed = [version for version in range(7, tools.NEWEST) if shutil.which(f"llvm-as-{version}")]
    installed.append(tools.NEWEST)
    found = [
        (programs.generate(seed, version=version, steps=2).text, min(v for v in installed if v >= version))
        for seed in range(12 if with_files else 4)
        for version in programs.VERSIONS
    ]
    if with_files:
        found += [(path.read_text(), 22) for path in sorted((tools.ROOT / "tests" / "cases").rglob("*.ll"))]
        for path, versions in tools.corpus_index() if tools.CORPUS.is_dir() else ():
            text = path.read_bytes().decode("utf-8", "surrogateescape")
            oldest = [7] if "llvm-7" in path.parts else [12] if "llvm-12" in path.parts else []
            judges = [version for version in oldest + versions if version in installed]
            found += [(text, judges[0]), (text, judges[-1])] if versions else []
    found = [(re.sub(r"(?m)^\s*;.*\n", "", text), version) for text, version in found]
    return [(text, version) for text, version in found if 0 < len(text) <= LARGEST_SEED]


def mutate(text, chance, donor):
    for _ in range(chance.choice((1, 1, 1, 2, 3))):
        text = (
            chance.choice((_mutate_line, _mutate_token, _mutate_token, _rename))(text, chance, donor) or ";"
        )
    return text


def _mutate_line(text, chance, donor):
    lines = text.splitlines(keepends=True)
    at, other = chance.randrange(len(lines)), chance.randrange(len(lines))
    match chance.randrange(5):
        case 0:
            del lines[at]
        case 1:
            lines.insert(at, lines[other])
        case 2:
            lines.insert(at, lines.pop(other))
        case 3:
            lines.insert(at, chance.choice(donor.splitlines(keepends=True)))
        case _:
            return text[: chance.randrange(len(text))]
    return "".join(lines)


def _mutate_token(text, chance, donor):
    old = chance.choice(list(TOKEN.finditer(text)) or [re.match("", "")])
    new = _another(old[0], text, chance, donor)
    new = chance.choice((new, new, new, "", f"{new} {old[0]}", f"{old[0]} {new}"))
    return text[: old.start()] + new + text[old.end() :]


def _rename(text, chance, donor):
    """Changing a name, type or number everywhere at once often leaves the module valid."""
    old = chance.choice(tokens_of(text) or [""])
    new = _another(old, text, chance, donor)
    if old[:1] in ("%", "@") and chance.random() < 0.5:
        new = old[0] + chance.choice(
            (new.strip('%@"'), f'"{new.strip(chr(34))} {chance.choice(ODD_TOKENS)}"')
        )
    renamed = {old: new, old[1:] + ":": new[1:] + ":"} if old[:1] == "%" else {old: new}
    return TOKEN.sub(lambda token: renamed.get(token[0], token[0]), text)


def _another(token, text, chance, donor):
    """A token to stand for another: more often than not, one that starts alike."""
    pool = chance.choice((ODD_TOKENS, tokens_of(text), tokens_of(donor))) or ODD_TOKENS
    alike = [each for each in pool if each[0] == token[:1] or (each[0] + token[:1]).isdigit()]
    return chance.choice(alike if alike and chance.random() < 0.7 else pool)


def lay_out(text, chance):
    """Change some of the gaps between tokens. A few are harder on the reader than many, which it notices."""
    rate = chance.choice((0, 0.003, 0.01, 0.03, 0.3, 1))
    separators = chance.sample(SEPARATORS, chance.choice((1, 1, 3)))
    always_before, always_after = [chance.choice("%@!,=(<[{})]" + " " * 12) for _ in range(2)]
    parts, end = [], 0
    for token in TOKEN.finditer(text):
        gap, word = text[end : token.start()], token[0]
        is_habit = parts and "\n" not in gap and (word[0] == always_before or parts[-1][0] == always_after)
        is_chosen = is_habit or chance.random() < (rate * 4 if "\n" in gap else rate)
        if parts and parts[-1][0] != ";" and is_chosen:
            may_touch = parts[-1] in "()[]{}<>,=*" or word in "()[]{}<>,=*" or word[0] in "%@"
            gap = chance.choice(separators) or ("" if may_touch else " ")
        if re.fullmatch(r"[%@][a-zA-Z_][\w.]*", word) and chance.random() < rate / 4:
            word = f'{word[0]}"{word[1:]}"'
        parts += (gap, word)
        end = token.end()
    return "".join(parts) + text[end:]


def outputs_of(text):
    """What `verify` and two kinds of `lower` make of a text: each a text, or the error that refused it."""
    outputs = []
    for action in (
        lambda module: lanewise.run(module, "verify"),
        lambda module: lanewise.lower(module),
        lambda module: lanewise.lower(module, whole_program=True, masked="loop"),
    ):
        try:
            outputs.append(str(action(lanewise.parse(text))))
        except InternalError:
            raise
        except lanewise.Error as error:
            outputs.append(error)
    return outputs


def finding(text, version=None, original=None):
    """What goes wrong with a text, or "". `original` is another layout of it. No `version`, no LLVM."""
    previous = signal.signal(signal.SIGVTALRM, _time_out)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_PER_INPUT)
    try:
        outputs = outputs_of(text)
        messages = [str(each) for each in outputs if not isinstance(each, str)]
        expected = outputs if original is None else outputs_of(original)
    except Hang:
        return "hang"
    except Exception as error:
        cause = error.__cause__ or error
        place = traceback.extract_tb(cause.__traceback__)[-1]
        return f"crash: {type(cause).__name__} in {Path(place.filename).name} {place.name}\n{error}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    if isinstance(outputs[0], str) and outputs[0] != text:
        return "verify changed the text"
    if version is None or tools.rejection(text, version):
        return ""
    COUNTS["valid"] += 1
    if refusals := [message for message in messages if "the limit" not in message]:
        return "refused: " + refusals[0].partition("error: ")[2]
    for output in sorted({each for each in outputs if isinstance(each, str)} - {text}):
        if why := tools.rejection(output, version):
            return f"invalid output: {why.split('error: ')[-1]}\nLLVM {version}"
    for ours, theirs in zip(outputs, expected, strict=True):
        if ours is not theirs and isinstance(ours, str) and meaning(ours) != meaning(str(theirs)):
            pairs = enumerate(itertools.zip_longest(meaning(ours), meaning(str(theirs))))
            at = next(at for at, (one, other) in pairs if one != other)
            return f"layout matters: {meaning(ours)[at : at + 1]}\n{meaning(ours)[max(0, at - 9) : at + 9]}"
    return ""


def _time_out(*_):
    raise Hang


def mutations(chance, pool):
    text, version = chance.choice(pool)
    return mutate(text, chance, chance.choice(pool)[0]), version


def layouts(chance, pool):
    text, version = chance.choice(pool)
    return lay_out(text, chance), version, text


def stress(chance, _pool):
    version = chance.choice((14, 22, 22))
    options = [f"-seed={chance.randrange(1 << 31)}", f"-size={chance.choice((10, 30, 100, 300))}"]
    text = tools.llvm("llvm-stress", *options, version=version)
    # It knows few types of lane.
    old, new = chance.choice([("i8", "i8")] * 3 + [("i8", "i7"), ("i16", "i13"), ("i64", "i128")])
    return re.sub(rf"\b{old}\b", new, text), version


class Findings:
    def __init__(self, folder):
        self.folder = folder
        self.smallest = {}

    def check(self, text, *details):
        COUNTS["inputs"] += 1
        if found := finding(text, *details):
            COUNTS["findings"] += 1
            kind = re.sub(r"'.*?'(?!])|[%@]\S+|[\W\d]", " ", found.partition("\n")[0])
            kind = "-".join(kind.split())[:70]
            if len(text) < self.smallest.get(kind, sys.maxsize):
                self.smallest[kind] = len(text)
                self.folder.mkdir(parents=True, exist_ok=True)
                for suffix, content in (("ll", text), ("txt", found + "\n")):
                    (self.folder / f"{kind}.{suffix}").write_bytes(content.encode("utf-8", "surrogateescape"))


def run_atheris(findings, pool, arguments):
    """libFuzzer ends the process itself, so findings show only in the folder."""
    import atheris

    lanewise.lower(lanewise.parse(pool[0][0]))
    for name, module in list(sys.modules.items()):
        if name.startswith(("lanewise.syntax", "lanewise.ir", "lanewise.passes.verifier")):
            owners = [module, *[each for each in vars(module).values() if isinstance(each, type)]]
            for function in [each for owner in owners for each in vars(owner).values()]:
                if hasattr(function, "__code__") and function.__module__ == name:
                    atheris.instrument_func(function)
    folder = arguments.out / "atheris-corpus"
    folder.mkdir(parents=True, exist_ok=True)
    small = sorted({text for text, _ in pool if len(text) < 1000})
    for number, text in enumerate(random.Random(arguments.seed).sample(small, min(300, len(small)))):
        (folder / str(number)).write_bytes(text.encode("utf-8", "surrogateescape"))
    limits = [f"-max_total_time={round(arguments.minutes * 60)}", f"-seed={arguments.seed + 1}"]
    atheris.Setup(
        [sys.argv[0], str(folder), "-max_len=1500", *limits],
        lambda data: findings.check(data.decode("utf-8", "surrogateescape")),
    )
    atheris.Fuzz()


def main():
    makers = {"mutations": mutations, "layouts": layouts, "stress": stress}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mode", choices=[*makers, "atheris"])
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=tools.ROOT / "build" / "findings")
    arguments = parser.parse_args()
    findings = Findings(arguments.out)
    pool = [] if arguments.mode == "stress" else seeds(with_files=True)
    # Most of the corpus has no vector, and so would not reach a pass.
    pool += [seed for seed in pool if re.search(r"<\d+ x ", seed[0])] * 2
    if arguments.mode == "atheris":
        run_atheris(findings, pool, arguments)
    chance, start = random.Random(arguments.seed), time.monotonic()
    while (minutes := (time.monotonic() - start) / 60) < arguments.minutes:
        findings.check(*makers[arguments.mode](chance, pool))
    print(f"{arguments.mode}: {minutes:.1f} minutes, {dict(COUNTS)}", *sorted(findings.smallest), sep="\n  ")
    return bool(findings.smallest)


if __name__ == "__main__":
    sys.exit(main())
