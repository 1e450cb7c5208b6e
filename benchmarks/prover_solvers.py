"""Bitwuzla beside Z3, on the queries that the prover asks. It needs `pip install z3-solver`.

    python benchmarks/prover_solvers.py [--functions 150]

Each solver reads every query as SMT-LIB text.
"""

import argparse
import statistics
import time

import bitwuzla
import z3

import prover
from lanewise.prove.terms import solver


def ask_bitwuzla(query, seconds):
    options = bitwuzla.Options()
    options.set(bitwuzla.Option.TIME_LIMIT_PER, int(1000 * seconds))
    parser = bitwuzla.Parser(bitwuzla.TermManager(), options)
    parser.parse(query, True, False)
    return str(parser.bitwuzla().check_sat())


def ask_z3(query, seconds):
    asked = z3.Solver()
    asked.set("timeout", int(1000 * seconds))
    asked.from_string(query)
    return str(asked.check())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--functions", type=int, default=150)
    parser.add_argument("--timeout", type=float, default=2, help="for each query")
    options = parser.parse_args()
    queries = []
    solver.observer = lambda asked: queries.append(asked.print_formula().partition("(check-sat)")[0])
    pairs, _ = prover.sample(options.functions, 0, target_intrinsics=False)
    for pair in pairs:
        prover.judge(pair, options.timeout)
    answers = {}
    for name, ask in (("Bitwuzla", ask_bitwuzla), ("Z3", ask_z3)):
        times, answers[name] = [], []
        for query in queries:
            start = time.process_time()
            answers[name].append(ask(query, options.timeout))
            times.append(time.process_time() - start)
        print(
            f"{name:10}{len(queries)} queries, {answers[name].count('unknown')} unanswered, "
            f"median {1000 * statistics.median(times):.1f} ms, total {sum(times):.1f} s"
        )
    print("contradictions:", sum({*pair} == {"sat", "unsat"} for pair in zip(*answers.values(), strict=True)))


if __name__ == "__main__":
    main()
