"""Times many small expressions beside NumPy and SciPy, and lists those that Insight loses."""

import argparse
import statistics
import sys

from .. import report
from ..sides import Failure
from . import arrays, signals


def main() -> int:
    parser = argparse.ArgumentParser("insight_bench.sweep", description=__doc__)
    parser.add_argument("words", nargs="*", help="what a cell's title must hold")
    parser.add_argument("--rounds", type=int, default=9, help="turns for each side")
    options = parser.parse_args()
    rows, failed = {}, False
    for cell in [*arrays.cells(), *signals.cells()]:
        if all(word in cell.title for word in options.words):
            try:
                rows[cell.title] = cell.seconds(options.rounds)
            except Failure as failure:
                print(f"FAILED: {cell.title}: {failure}.")
                failed = True
    if not rows:
        sys.exit("no cell was timed")

    ratios = {
        title: row["NumPy or SciPy"] / row["Insight"] for title, row in rows.items()
    }
    lost = sorted(
        (title for title in rows if ratios[title] < 1), key=ratios.__getitem__
    )
    mean = report.figure(statistics.geometric_mean(ratios.values()))
    print(f"Insight is slower in {len(lost)} of {len(rows)} cells.", end=" ")
    print(f"Over all of them, the geometric mean of its lead is {mean}×.\n")
    print(report.line(["cell", "Insight", "NumPy or SciPy", "ratio"]))
    print(report.line(["---", "---:", "---:", "---:"]))
    for title in lost:
        times = map(report.duration, rows[title].values())
        print(report.line([title, *times, f"{report.figure(ratios[title])}×"]))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
