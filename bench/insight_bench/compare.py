"""Runs the workloads in Insight and in its peers, and prints the table.

Progress goes to the standard error.
"""

import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from . import measure, peers, report
from .peers import Peer
from .sides import Failure, Insight, PeerSide, Side


@dataclass
class Comparison:
    insights: Mapping[str, Insight]
    """By the title of its column. The ratios are those of the first."""
    peers: Sequence[Peer]
    rounds: int
    notes: list[str] = field(default_factory=list)

    def run(self, names: Sequence[str]) -> bool:
        """Runs these workloads, or all, and tells whether every result was right."""
        titles, models = {}, []
        for insight in self.insights.values():
            with insight.start(Path()) as side:
                listing = side.ask("list")
            titles = dict(listing["workloads"])
            models.append(f"{listing['device']} is {listing['model']}.")
        if unknown := [name for name in names if name not in titles]:
            sys.exit(f"there is no workload `{unknown[0]}`; try {', '.join(titles)}")

        rows, right = {}, True
        # The peers' compilers may print.
        with redirect_stdout(sys.stderr):
            for name in names or titles:
                print(f"Timing {name}")
                try:
                    rows[titles[name]] = self._row(name)
                except Failure as failure:
                    self.notes.append(f"FAILED: {name}: {failure}.")
                    right = False

        print(report.table(rows, list(self.insights), [p.name for p in self.peers]))
        versions = ", ".join(f"{peer.name} {peer.version}" for peer in self.peers)
        print("\n" + " ".join(dict.fromkeys(models)), end=" ")
        print(f"Rounds: {self.rounds}. Peers: {versions or 'none'}.")
        for note in self.notes:
            print(f"\n{note}")
        return right

    def _row(self, name: str) -> dict[str, float]:
        """The seconds per call of each side that can run a workload."""
        sides: dict[str, Side] = {}
        inputs = None
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            for column, insight in self.insights.items():
                side = stack.enter_context(insight.start(folder))
                if side.ask(f"prepare {name}"):
                    sides[column], inputs = side, inputs or side.inputs()
                else:
                    self.notes.append(f"{column} lacks the dtype of {name}.")
            if inputs is None:
                return {}
            for peer in self.peers:
                if prepare := peer.workloads.get(name):
                    try:
                        call = prepare(**inputs)
                        peer.wait(call())
                    except (Exception, SystemExit) as error:  # noqa: BLE001
                        # GT4Py, for one, imports without the C++ compiler it needs.
                        self.notes.append(f"{peer.name} failed in {name}: {error!r}.")
                    else:
                        sides[peer.name] = PeerSide(peer, call)
            seconds = measure.medians(sides, self.rounds)
            # Checking last checks the compiled kernels that were timed.
            measure.check(name, sides, expected(name, inputs))
        return seconds


def expected(name: str, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
    """NumPy's results, or else SciPy's."""
    for peer in peers.load(["numpy", "scipy"])[0]:
        if prepare := peer.workloads.get(name):
            return PeerSide(peer, prepare(**inputs)).results()
    raise Failure("its results cannot be checked without SciPy")


def on_cpu(program: Path, rounds: int) -> Comparison:
    insights = {
        "Insight": Insight(program, "cpu", {"INSIGHT_JIT": "auto"}),
        "Insight, no JIT": Insight(program, "cpu", {"INSIGHT_JIT": "off"}),
    }
    present, notes = peers.load(peers.ON_CPU)
    return Comparison(insights, present, rounds, notes)


def on_gpus(program: Path, devices: Sequence[str], rounds: int) -> Comparison:
    insights = {f"Insight {name}": Insight(program, name, {}) for name in devices}
    present, notes = peers.load(peers.ON_GPU)
    return Comparison(insights, present, rounds, notes)
