-- Scans with a Lua function, against plain loops.

local ins = require("insight")
local t = require("support")
local test, same, fails = t.test, t.same, t.fails

local function running(total, x)
  return total + x, total + x
end

test("a scan runs along an axis", function()
  local last, sums = ins.scan(running, 0, { 1, 2, 3 }):unpack()
  same(last, 6)
  same(sums, { 1, 3, 6 })
  local x = ins.asarray({ { 1, 2, 3 }, { 4, 5, 6 } }, "int32")
  local result = ins.scan { running, 0, x, axis = 2, reverse = true }
  same(result.carry, { 6, 15 })
  same(result.outputs, { { 6, 5, 3 }, { 15, 11, 6 } })
  same(result.outputs.dtype, "int32")
end)

test("carries, inputs and outputs may be tables", function()
  local a, b = { 0.5, -2, 3, 1 }, { 1, 2, -1, 4 }
  local function step(state, x, larger)
    local level = 0.5 * state.level + x[1] * x[2]
    return { level = level, peak = larger(state.peak, level) }, { level, state.peak }
  end
  local state, levels, peaks = { level = 0, peak = -1 }, {}, {}
  for at = 1, #a do
    local y
    state, y = step(state, { a[at], b[at] }, math.max)
    levels[at], peaks[at] = y[1], y[2]
  end
  local last, outputs = ins.scan(function(carry, x)
    return step(carry, x, ins.maximum)
  end, { level = 0, peak = -1 }, { ins.asarray(a), ins.asarray(b) }):unpack()
  same({ last.level, last.peak }, { state.level, state.peak })
  same(outputs[1], levels)
  same(outputs[2], peaks)
end)

test("a carry that starts as a number takes the dtype that it is given", function()
  local result = ins.scan(function(mean, x) return (mean + x) / 2 end, 0, ins.full(2, 3, "int32"))
  same({ result.carry, result.outputs }, { 2.25 })
end)

test("endless recursion through the function is an error", function()
  local function again()
    return ins.scan(again, 0, { 1 })
  end
  fails("stack overflow: callbacks are nested", again)
  same(ins.scan(running, 0, { 1, 2 }).carry, 3)
end)

test("an error in the function comes back as it was", function()
  local raised = {}
  same(rawequal(select(2, pcall(ins.scan, function() error(raised) end, 0, { 1 })), raised), true)
  same(select(2, pcall(ins.scan, function() error("mine", 0) end, 0, { 1 })), "mine")
  fails("scan: the carry starts as array and becomes {array, array}", ins.scan, function(c, x)
    return { c, x }
  end, 0, { 1 })
  fails("scan", ins.scan, function(c, x) return c + x:item() end, 0, { 1 })
  fails("scan: `f`: it must be a function", ins.scan, 1, 0, { 1 })
  fails("axis 2 is out of range", ins.scan, running, 0, { 1 }, 2)
  same(ins.scan(running, 0, { 1, 2 }).carry, 3)
end)
