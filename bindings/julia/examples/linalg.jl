# Works out how a taut cable sags and rings, and checks each answer against theory.

using Insight, LinearAlgebra, Printf
using Insight: linalg

# In metres, kilograms a metre, newtons, and metres a second squared.
const SPAN, DENSITY, TENSION, GRAVITY = 100.0f0, 2.0f0, 20.0f3, 9.81f0
# The cable is modelled as beads on a weightless string.
const BEADS = 49
const GAP = SPAN / (BEADS + 1)
const MASS = DENSITY * GAP

function check(what, found, expected; tolerance = 1e-4)
    @printf "%-38s%12.5f%12.5f\n" what found expected
    isapprox(found, expected; rtol = tolerance) || error("$what is $found, not $expected")
end

"The stiffness of the shape with `k` half waves."
theory_of_mode(k) = 4TENSION / GAP * sinpi(k / (2BEADS + 2))^2

hertz(stiffness) = √(stiffness / MASS) / 2π

function analyse(device)
    println("On $device ($(device.name))")
    @printf "%38s%12s%12s\n" "" "found" "theory"
    diagonal(k) = Insight.eye(BEADS; k, dtype = Float32, device)

    # The forces that hold the beads in a shape are this matrix times the shape.
    stiffness = TENSION / GAP * (2I - diagonal(1) - diagonal(-1))
    sag = stiffness \ fill(MASS * GRAVITY, BEADS)
    check("\\: sag at the middle (m)", sag[(BEADS+1)÷2], DENSITY * GRAVITY * SPAN^2 / 8TENSION)

    modes = linalg.eigvalsh(stiffness)
    for k in 1:3
        check("eigvalsh: tone $k (Hz)", hertz(modes[k]), hertz(theory_of_mode(k)))
    end

    # A survey of the sag, good to 5 mm, gives away the tension through a parabola's curvature.
    rng = Insight.random.default_rng(1)
    survey = sag + rng.normal(0, 0.005, BEADS; dtype = Float32, device)
    x = InsightArray((1:BEADS) * GAP; device)
    fit = [one.(x) x x .^ 2] \ survey
    tension = -DENSITY * GRAVITY / (2 * fit[3])
    check("\\: tension from a survey (kN)", tension / 1e3, TENSION / 1e3; tolerance = 0.01)

    # Three shapes tell how it yields to any load, but for as much as it yields in the fourth.
    yielding = inv(stiffness)
    (; U, S, Vh) = linalg.svd(yielding)
    miss = svdvals(yielding - U[:, 1:3] * (S[1:3] .* Vh[1:3, :]))[1]
    check("svd: error with three shapes (mm/N)", 1e3miss, 1e3 / theory_of_mode(4))
    println("Every answer agrees with theory")
end

@printf "A cable of %g m and %g kg/m, pulled by %g kN\n" SPAN DENSITY TENSION / 1e3
analyse(Insight.get_device())

if Insight.has_device(:gpu)
    println()
    analyse(Insight.get_device(:gpu))
end
