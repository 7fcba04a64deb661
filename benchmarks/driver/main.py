"""Times Hipspire against a baseline on the same device, in the same run."""

import argparse
import dataclasses
import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chart
import processes
from processes import SOURCES
from results import HEADING, Result, compare, mean_of_kernels, row


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "pattern",
        nargs="?",
        default="kernels|warps|runtime",
        help="a regular expression for names, or for the groups kernels, warps, runtime and process",
    )
    parser.add_argument(
        "--seconds", default="1", help="how long to sample each benchmark"
    )
    parser.add_argument(
        "--json", type=Path, metavar="FILE", help="also write the results here"
    )
    parser.add_argument(
        "--chart",
        action="store_true",
        help="only redraw docs/speed.svg from benchmarks/results",
    )
    return parser.parse_intermixed_args()


class Session:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.header: dict[str, str] = {}
        self.failed = False

    def sample(self) -> Iterator[Result]:
        programs = self.arguments.build / "programs"
        command = [
            programs / "bench_sampler",
            SOURCES / "kernels",
            programs / "bench_cuda.so",
        ]
        command += [self.arguments.seconds, self.arguments.pattern]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as sampler:
            assert sampler.stdout is not None
            for line in map(json.loads, sampler.stdout):
                if "device" in line:
                    self.header = line
                    print(
                        f"{line['device']}, against {chart.BASELINES[line['baseline']]}"
                    )
                    print(HEADING)
                elif "ours" in line:
                    ours, baseline = (
                        min(line[side].values(), key=statistics.median)
                        for side in ("ours", "baseline")
                    )
                    yield compare(line["name"], line["group"], ours, baseline)
                else:
                    self.failed |= "error" in line
                    print(
                        f"{line['name']:<24}{line.get('error') or 'skipped: ' + line['skipped']}"
                    )
        if sampler.returncode != 0:
            sys.exit("the benchmarks could not be run")

    def measure(self) -> Iterator[Result]:
        yield from self.sample()
        pattern = re.compile(self.arguments.pattern)
        with tempfile.TemporaryDirectory() as scratch:
            for benchmark in processes.BENCHMARKS:
                if pattern.fullmatch("process") or pattern.search(benchmark.__name__):
                    yield from benchmark(
                        self.arguments.build, self.header["device"], Path(scratch)
                    )


def main() -> int:
    arguments = parse_arguments()
    if arguments.chart:
        chart.draw(
            sorted(SOURCES.glob("results/*.json")), SOURCES.parent / "docs/speed.svg"
        )
        return 0
    session = Session(arguments)
    results = []
    for result in session.measure():
        print(row(result), flush=True)
        results.append(result)
    if (mean := mean_of_kernels(results)) is not None:
        print(f"geometric mean of the kernels: {mean:.3f}")
    if arguments.json:
        report = {
            **session.header,
            "results": [dataclasses.asdict(each) for each in results],
        }
        arguments.json.write_text(json.dumps(report, indent=1) + "\n")
    return int(session.failed)


if __name__ == "__main__":
    sys.exit(main())
