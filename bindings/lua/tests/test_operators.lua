-- Each operator against Lua's own, element by element.

local ins = require("insight")
local t = require("support")
local test, same, fails = t.test, t.same, t.fails

local function check(expression, left, right)
  local apply = assert(load("local a, b = ... return " .. expression))
  local both, by_first, of_first = {}, {}, {}
  for at = 1, #left do
    both[at] = apply(left[at], right[at])
    by_first[at] = apply(left[at], right[1])
    of_first[at] = apply(left[1], right[at])
  end
  local a, b = ins.asarray(left), ins.asarray(right)
  same(apply(a, b), both, 1e-12)
  same(apply(a, right), both, 1e-12)
  same(apply(a, right[1]), by_first, 1e-12)
  if expression:find("b") then
    same(apply(left, b), both, 1e-12)
    same(apply(left[1], b), of_first, 1e-12)
  end
end

test("arithmetic", function()
  for _, expression in ipairs({ "a + b", "a - b", "a * b", "a / b", "a % b", "a ^ b", "-a" }) do
    check(expression, { 7.5, -9, 2 }, { 2, 4, -3 })
  end
end)

if t.has_integers then
  test("floor division and bits", function()
    check("a // b", { 7, -9, 2 }, { 2, 4, -3 })
    for _, expression in ipairs({ "a & b", "a | b", "a ~ b", "a << b", "a >> b", "~a" }) do
      check(expression, { 7, 90, 2 }, { 2, 4, 3 })
    end
  end)
end

test("comparisons are methods", function()
  local x = ins.asarray({ 1, 2, 3 })
  same(x:lt(2), { true, false, false })
  same(x:le(2), { true, true, false })
  same(x:gt(2), { false, false, true })
  same(x:ge(2), { false, true, true })
  same(x:eq(2), { false, true, false })
  same(x:ne(2), { true, false, true })
  fails("use `:lt`", function() return x < x end)
end)

test("== compares whole arrays", function()
  local x = ins.asarray({ 1, 2 })
  assert(x == x * 1 and x ~= x * 2 and x ~= ins.asarray({ { 1, 2 } }) and x ~= x.device)
  assert(x.device == ins.get_device("cpu"))
end)

test("other operands are errors", function()
  local x = ins.asarray({ 1, 2 })
  fails('add: `x2` must be an array or a number, not "1"', function() return x + "1" end)
  fails("not none", function() return x * nil end)
  fails("use `concat`", function() return x .. x end)
end)
