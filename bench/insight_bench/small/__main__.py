"""Times what a Python program pays for a small call, an import and a first result."""

import argparse

from .. import report
from . import calls, starts

PEERS = ["NumPy", "SciPy", "JAX", "GT4Py"]


def main() -> None:
    parser = argparse.ArgumentParser("insight_bench.small", description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="turns for each side")
    rounds = parser.parse_args().rounds
    rows = {
        "add 16 f32 and read them": calls.small_add(rounds),
        "sosfilt, order 8, 256 f64 with state": calls.filter_block(rounds, False),
        "the same by a SosStream": calls.filter_block(rounds, True),
        "import": starts.imports(rounds),
        **starts.new_stencil(),
    }
    print(report.table(rows, ["Insight"], PEERS))


if __name__ == "__main__":
    main()
