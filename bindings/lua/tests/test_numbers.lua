-- Integers and floats, wide integers, complex numbers, and results with no axes.

local ins = require("insight")
local t = require("support")
local test, same, fails = t.test, t.same, t.fails

test("whole floats stay floats", function()
  same(ins.asarray({ 1.0, 2.0 }).dtype, "float64")
  same(ins.full(2, 1.0).dtype, "float64")
  same(ins.where(ins.asarray({ true }), 1.0, 0.0).dtype, "float64")
  same(ins.pow(2.0, -1.0), 0.5)
  same(ins.asarray({ 1, 2 }).dtype, t.has_integers and "int64" or "float64")
  same(ins.arange(3).dtype, t.has_integers and "int64" or "float64")
end)

test("whole numbers serve where integers are wanted", function()
  local x = ins.asarray({ 1, 2, 3 }, "int32")
  same((x + 1).dtype, "int32")
  same((x + 0.5).dtype, "float64")
  same(x:clip(0, 2).dtype, "int32")
  same(ins.zeros(4 / 2).shape, { 2 })
  same(ins.bincount({ 0, 2, 2 }), { 1, 0, 2 })
  same(ins.bitwise_and(6, 3), 2)
  same(ins.repeat_({ 0.5, 1.5 }, 2), { 0.5, 0.5, 1.5, 1.5 })
  same(ins.repeat_({ 0.5, 1.5 }, { 0, 2 }), { 1.5, 1.5 })
  local rng = ins.random.default_rng(1)
  same(rng:integers(3, 4, 2), { 3, 3 })
  same(rng:binomial(5, 1.0, 2), { 5, 5 })
  fails("not 2.5", ins.zeros, 2.5)
end)

test("a result with no axes is a plain value", function()
  local x = ins.asarray({ 1, 5, 3 }, "int32")
  same({ x:sum(), x:mean(), x:argmax(), x[2] }, { 9, 3, 2, 5 })
  same({ x:gt(7):any(), x:gt(0):all(), x:gt(1)[1] }, { false, true, false })
  if math.type then
    same({ math.type(x:sum()), math.type(x:mean()) }, { "integer", "float" })
  end
  same(x:sum { keepdims = true }, { 9 })
  local kept = ins.asarray(2, "float32") * 3
  same({ kept.dtype, kept:item() }, { "float32", 6 })
end)

test("64-bit integers are exact", function()
  local most = ins.iinfo("uint64").max
  same(tostring(most), "18446744073709551615")
  same(tostring(ins.asarray({ most }, "uint64")), "[18446744073709551615]")
  local odd = (ins.asarray({ 2 ^ 53 }, "int64") + 1)[1]
  same(tostring(odd), "9007199254740993")
  same(type(odd), t.has_integers and "number" or "userdata")
  same(odd - 2, 2 ^ 53 - 1)

  local rng, other = ins.random.default_rng(most), ins.random.Generator(2)
  other:set_state(rng:get_state())
  same(other:random(3), rng:random(3):totable())
end)

test("complex numbers are values with operators", function()
  local z = 3 + 4 * ins.i
  same({ z.re, z.im, z:abs(), tostring(z:conj()) }, { 3, 4, 5, "3-4i" })
  assert(z * z == ins.complex(-7, 24) and -z / z == ins.complex(-1) and z - z ~= z)
  same((z ^ 2).im, 24, 1e-12)
  local x = ins.i * ins.asarray({ 1, 2 }, "float32")
  same(x.dtype, "complex64")
  x[1] = z
  same(x, { z, 2 * ins.i })
  same(ins.fft.fft({ 0, 1, 0, 0 })[2], -ins.i)
  fails("is not a real number", ins.complex, z)
end)

if jit then
  test("LuaJIT's own wide and complex numbers are taken", function()
    local literals = load("return 9007199254740993LL, 18446744073709551615ULL, -2LL, 0.1i")
    local signed, unsigned, negative, imaginary = literals()
    same(tostring(ins.asarray({ signed })), "[9007199254740993]")
    same(ins.asarray({ unsigned })[1], ins.iinfo("uint64").max)
    same(ins.asarray({ 1, 2, 3 })[negative], 2)
    same(ins.asarray({ imaginary })[1], ins.complex(0, 0.1))
    fails("cannot take", ins.asarray, require("ffi").new("double[2]"))
  end)
end
