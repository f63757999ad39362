"""Works out how a taut cable sags and rings, and checks each answer against theory."""

import math
import sys

import insight as ins
from insight import linalg

# In metres, kilograms a metre, newtons, and metres a second squared.
SPAN, DENSITY, TENSION, GRAVITY = 100.0, 2.0, 20e3, 9.81
# The cable is modelled as beads on a weightless string.
BEADS = 49
GAP = SPAN / (BEADS + 1)
MASS = DENSITY * GAP


def check(what: str, found: float, expected: float, tolerance: float = 1e-4) -> None:
    print(f"{what:<38}{found:12.5f}{expected:12.5f}")
    if not abs(found - expected) <= tolerance * abs(expected):
        sys.exit(f"error: {what} is {found}, not {expected}")


def theory_of_mode(k: int) -> float:
    """The stiffness of the shape with `k` half waves."""
    return 4 * TENSION / GAP * math.sin(k * math.pi / (2 * BEADS + 2)) ** 2


def analyse(device: ins.Device) -> None:
    print(f"On {device} ({device.name})")
    print(f"{'':<38}{'found':>12}{'theory':>12}")

    def diagonal(k: int) -> ins.Array:
        return ins.eye(BEADS, k=k, dtype="float32", device=device)

    # The forces that hold the beads in a shape are this matrix times the shape.
    stiffness = TENSION / GAP * (2 * diagonal(0) - diagonal(1) - diagonal(-1))
    weights = ins.full(BEADS, MASS * GRAVITY, dtype="float32", device=device)
    sag = linalg.solve(stiffness, weights)
    deepest = DENSITY * GRAVITY * SPAN**2 / (8 * TENSION)
    check("solve: sag at the middle (m)", float(sag[BEADS // 2]), deepest)

    modes = linalg.eigvalsh(stiffness).tolist()
    for k in 1, 2, 3:
        hertz = [
            math.sqrt(mode / MASS) / (2 * math.pi)
            for mode in (modes[k - 1], theory_of_mode(k))
        ]
        check(f"eigvalsh: tone {k} (Hz)", hertz[0], hertz[1])

    # A survey of the sag, good to 5 mm, gives away the tension through a parabola's curvature.
    rng = ins.random.default_rng(1)
    survey = sag + rng.normal(0, 0.005, BEADS, dtype="float32", device=device)
    x = ins.arange(1, BEADS + 1, dtype="float32", device=device) * GAP
    fit = linalg.lstsq(ins.stack([ins.ones_like(x), x, x * x], axis=1), survey).solution
    tension = -DENSITY * GRAVITY / (2 * float(fit[2]))
    check("lstsq: tension from a survey (kN)", tension / 1e3, TENSION / 1e3, 0.01)

    # Three shapes tell how it yields to any load, but for as much as it yields in the fourth.
    yielding = linalg.inv(stiffness)
    u, s, vh = linalg.svd(yielding)
    error = float(linalg.matrix_norm(yielding - (u[:, :3] * s[:3]) @ vh[:3], ord=2))
    check("svd: error with three shapes (mm/N)", 1e3 * error, 1e3 / theory_of_mode(4))
    print("Every answer agrees with theory")


def main() -> None:
    print(f"A cable of {SPAN:g} m and {DENSITY:g} kg/m, pulled by {TENSION / 1e3:g} kN")
    analyse(ins.get_device())

    if ins.has_device("gpu"):
        print()
        analyse(ins.get_device("gpu"))


if __name__ == "__main__":
    main()
