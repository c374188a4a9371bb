"""Counts the FP64 instructions of each job in float_jobs.cpp, with Nsight Compute, and prints a table.

python3 benchmarks/slow_fp64/count.py build/bench/benchmarks/slow_fp64/paraxis_bench_float_jobs
"""

import csv
import re
import subprocess
import sys
from collections import Counter

ALL = "smsp__inst_executed.sum"
FP64 = "smsp__inst_executed_pipe_fp64.sum"


def output_of(*command: str) -> list[str]:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def counts_by_kernel(program: str, job: str) -> dict[str, Counter[str]]:
    flags = ["--csv", "--print-units=base", "--clock-control=none", "--cache-control=none"]
    lines = output_of("ncu", *flags, f"--metrics={ALL},{FP64}", program, job)
    counts: dict[str, Counter[str]] = {ALL: Counter(), FP64: Counter()}
    for row in csv.DictReader(line for line in lines if line.startswith('"')):
        kernel = re.split(r"[<(]", row["Kernel Name"].replace("<unnamed>", ""))[0].split()[-1].split("::")[-1]
        counts[row["Metric Name"]][kernel] += int(float(row["Metric Value"].replace(",", "")))
    return counts


def main(program: str) -> None:
    print("| Job | Instructions, in millions | Those in FP64 | Share | Most are in |\n|---|---|---|---|---|")
    for job in output_of(program):
        counts = counts_by_kernel(program, job)
        total, fp64 = counts[ALL].total(), counts[FP64].total()
        most = f"`{counts[FP64].most_common(1)[0][0]}`" if fp64 > 0 else ""
        print(f"| {job} | {total / 1e6:.0f} | {fp64 / 1e6:.2f} | {fp64 / total:.2%} | {most} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
