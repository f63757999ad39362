-- A tour of arrays: making, broadcasting, slicing, reducing, fusing, and moving to a GPU.

local ins = require("insight")

local function integrate_a_bell_curve(device)
  local steps = 1000000
  local x = ins.linspace { -8, 8, steps + 1, dtype = "float32", device = device }
  x:eval()
  local before = ins.profile.counters()
  local area = ins.exp(-x * x):sum() * 16 / steps
  local work = ins.profile.counters(before)
  print(("The area under exp(-x²) is %.6f; √π is %.6f"):format(area, math.sqrt(math.pi)))
  local cost = "%d steps took %d kernels and %d bytes"
  print(cost:format(steps, work.kernels_launched, work.bytes_allocated))
end

local device = ins.get_device()
print("On " .. device .. " (" .. device.name .. ")")

local a = ins.asarray({ { 1, 2, 3 }, { 4, 5, 6 } }, "float32")
local row = ins.asarray({ 10, 20, 30 }, "float32")
print("\na\n" .. a)
print("\na * 2 + row\n" .. a * 2 + row)
print('\na[":, ::-1"]\n' .. a[":, ::-1"])
print("\nThe mean of each column\n" .. a:mean { axis = 1 })
print("\na times its transpose\n" .. a:matmul(a.T))

local doubled = 2 * a
a[{ 1, "2:" }] = 0
print('\nArrays are values: after doubled = 2 * a and a[{1, "2:"}] = 0, a is\n' .. a)
print("and doubled, though it is computed only now, is still\n" .. doubled)

local _, why = pcall(ins.add, a, a.T)
print("\nA mistake is an error at the call that made it\n" .. why)

print("\nAn expression is fused, and stores no temporaries")
integrate_a_bell_curve(device)

if ins.has_device("gpu") then
  local gpu = ins.get_device("gpu")
  print("\nThe same code on " .. gpu .. " (" .. gpu.name .. ")")
  integrate_a_bell_curve(gpu)
end
