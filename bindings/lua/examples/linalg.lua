-- Works out how a taut cable sags and rings, and checks each answer against theory.

local ins = require("insight")
local linalg = ins.linalg

-- In metres, kilograms a metre, newtons, and metres a second squared.
local SPAN, DENSITY, TENSION, GRAVITY = 100, 2, 20e3, 9.81
-- The cable is modelled as beads on a weightless string.
local BEADS = 49
local GAP = SPAN / (BEADS + 1)
local MASS = DENSITY * GAP

local function check(what, found, expected, tolerance)
  print(("%-38s%12.5f%12.5f"):format(what, found, expected))
  local agrees = math.abs(found - expected) <= (tolerance or 1e-4) * math.abs(expected)
  assert(agrees, ("%s is %g, not %g"):format(what, found, expected))
end

-- The stiffness of the shape with `k` half waves.
local function theory_of_mode(k)
  return 4 * TENSION / GAP * math.sin(k * math.pi / (2 * BEADS + 2)) ^ 2
end

local function hertz(mode)
  return math.sqrt(mode / MASS) / (2 * math.pi)
end

local function analyse(device)
  print("On " .. device .. " (" .. device.name .. ")")
  print(("%-38s%12s%12s"):format("", "found", "theory"))
  local there = { dtype = "float32", device = device }
  local function diagonal(k)
    return ins.eye(BEADS, BEADS, k, there)
  end

  -- The forces that hold the beads in a shape are this matrix times the shape.
  local stiffness = TENSION / GAP * (2 * diagonal(0) - diagonal(1) - diagonal(-1))
  local sag = linalg.solve(stiffness, ins.full(BEADS, MASS * GRAVITY, there))
  local deepest = DENSITY * GRAVITY * SPAN ^ 2 / (8 * TENSION)
  check("solve: sag at the middle (m)", sag[(BEADS + 1) / 2], deepest)

  local modes = linalg.eigvalsh(stiffness)
  for k = 1, 3 do
    check(("eigvalsh: tone %d (Hz)"):format(k), hertz(modes[k]), hertz(theory_of_mode(k)))
  end

  -- A survey of the sag, good to 5 mm, gives away the tension through a parabola's curvature.
  local survey = sag + ins.random.default_rng(1):normal(0, 0.005, BEADS, there)
  local x = ins.arange(1, BEADS + 1, there) * GAP
  local fit = linalg.lstsq(ins.stack({ x:ones_like(), x, x * x }, 2), survey).solution
  local tension = -DENSITY * GRAVITY / (2 * fit[3])
  check("lstsq: tension from a survey (kN)", tension / 1e3, TENSION / 1e3, 0.01)

  -- Three shapes tell how it yields to any load, but for as much as it yields in the fourth.
  local yielding = linalg.inv(stiffness)
  local u, s, vh = linalg.svd(yielding):unpack()
  local rest = yielding - ins.matmul(u[":, :3"] * s[":3"], vh[":3"])
  local theory = 1e3 / theory_of_mode(4)
  check("svd: error with three shapes (mm/N)", 1e3 * rest:matrix_norm { ord = 2 }, theory)
  print("Every answer agrees with theory")
end

print(("A cable of %g m and %g kg/m, pulled by %g kN"):format(SPAN, DENSITY, TENSION / 1e3))
analyse(ins.get_device())

if ins.has_device("gpu") then
  print()
  analyse(ins.get_device("gpu"))
end
