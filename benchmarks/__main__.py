"""Run the named benchmarks, or all of them. A benchmark is a module `bench_NAME` that defines `main()`."""

import argparse
import pkgutil
from importlib import import_module

import benchmarks
from benchmarks import measure, report

BENCHMARK_NAMES = [
    module.name[6:] for module in pkgutil.iter_modules(benchmarks.__path__) if module.name.startswith("bench_")
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=benchmarks.__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARK_NAMES)}")
    parser.add_argument("--update", action="store_true", help="replace each one's table in docs/benchmarks.md")
    arguments = parser.parse_args()
    if unknown_names := sorted(set(arguments.names) - set(BENCHMARK_NAMES)):
        parser.error(f"unknown benchmark {unknown_names[0]!r}; choose from {', '.join(BENCHMARK_NAMES)}")
    for name in arguments.names or BENCHMARK_NAMES:
        print(f"\n## {name}\n", report.format_header(4), sep="\n", flush=True)
        measure.RESULT_ROWS.clear()
        import_module(f"benchmarks.bench_{name}").main()
        if arguments.update:
            page_path = measure.ROOT / "docs" / "benchmarks.md"
            page = report.replace_table(page_path.read_text("utf-8"), name, measure.RESULT_ROWS)
            page_path.write_text(page, "utf-8")
