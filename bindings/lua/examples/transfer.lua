-- Moves an array between the program and a device, and shows what keeping it there saves.

local ins = require("insight")

local LENGTH, STEPS = 2 ^ 18, 8

local function newton(root, x)
  return (root + x / root) / 2
end

local function staying(x, device)
  local there = x:to_device(device)
  local root = there
  for _ = 1, STEPS do
    root = newton(root, there)
    root:eval { wait = false }
  end
  return root:to_device(x.device)
end

local function commuting(x, device)
  local root = x
  for _ = 1, STEPS do
    root = newton(root:to_device(device), x:to_device(device)):to_device(x.device)
  end
  return root
end

-- Finds the square roots of `x`, and prints what that moved and how near it came.
local function report(title, find, x, device)
  local timer, before = ins.profile.Timer(x.device), ins.profile.counters()
  local roots = find(x, device)
  roots:eval()
  local milliseconds = 1000 * timer:elapsed()
  local moved = ins.profile.counters(before).bytes_uploaded / 2 ^ 20
  print(("%s took %.1f ms, and moved %.0f MiB"):format(title, milliseconds, moved))
  print(("  Every root is within %.1e of sqrt's"):format((roots - x:sqrt()):abs():max()))
end

local x = ins.linspace { 1, 100, LENGTH, dtype = "float32" }
x:eval()
print("On " .. x.device .. " (" .. x.device.name .. ")")
report(STEPS .. " Newton steps towards square roots", staying, x, x.device)

if ins.has_device("gpu") then
  local gpu = ins.get_device("gpu")
  print("\nOn " .. gpu .. " (" .. gpu.name .. ")")
  report("Going there and back for each step", commuting, x, gpu)
  report("Staying there until the end", staying, x, gpu)
end
