-- Arrays to and from tables and strings.

local ins = require("insight")
local t = require("support")
local test, same, fails = t.test, t.same, t.fails

test("nested tables go in and come out", function()
  local rows = { { 1.5, 2, 3 }, { 4, 5, 6 } }
  local x = ins.asarray(rows)
  same(x, rows)
  same({ x.shape, x.ndim, x.size, #x, x.dtype }, { { 2, 3 }, 2, 6, 2, "float64" })
  same(x.T, { { 1.5, 4 }, { 2, 5 }, { 3, 6 } })
  same(x.mT, x.T:totable())
  same(x.unknown, nil)
  same(ins.asarray({ true, false }).dtype, "bool")
  same(ins.asarray({ {}, {} }).shape, { 2, 0 })
  same(ins.zeros({ 2, 0, 3 }), { {}, {} })
  same(ins.asarray(7).shape, {})
  same(ins.asarray({ [3] = 30, [1] = 10, [2] = 20 }), { 10, 20, 30 })
  same(ins.asarray({ x[2], { 7, 8, 9 } }), { { 4, 5, 6 }, { 7, 8, 9 } })
end)

test("asarray keeps an array, and array copies it", function()
  local x = ins.asarray { { 1, 2 }, dtype = ins.float32, device = "cpu" }
  same(x.dtype, "float32")
  assert(rawequal(ins.asarray(x, "float32"), x))
  same(ins.asarray(x, "int8").dtype, "int8")
  local y = ins.array(x)
  y[1] = 9
  same(x, { 1, 2 })
end)

test("what is not a regular table of numbers is an error", function()
  local cycle, deep, wide = { 1 }, { 1 }, { 1, 1 }
  cycle[2] = cycle
  for _ = 1, 100000 do
    deep = { deep }
  end
  for _ = 1, 50 do
    wide = { wide, wide }
  end
  fails("asarray: `data`: a table contains itself", ins.asarray, cycle)
  fails("nested too deeply", ins.sum, deep)
  fails("there is no room", ins.asarray, wide)
  fails("a hole at 2", ins.asarray, { 1, nil, 3 })
  fails("a hole at 1", ins.asarray, { [2 ^ 40] = 1 })
  fails("the key 0", ins.asarray, { [0] = 1, 2 })
  fails("the key 1.5", ins.asarray, { [1.5] = 1 })
  fails('the key "n"', ins.asarray, { { 1, n = 1 } })
  fails("one length", ins.asarray, { { 1, 2 }, { 3 } })
  fails("one length", ins.asarray, { 1, { 2 } })
  fails("cannot be made an array", ins.asarray, { 1, "2" })
  fails("cannot take this function", ins.asarray, { print })
  fails("cannot take this userdata", ins.asarray, io.stdout)
  fails("out of range for uint8", ins.asarray, { 256 }, "uint8")
  fails('"float" is not a dtype', ins.asarray, { 1 }, "float")
  fails("`data` is missing", ins.asarray)
end)

test("bytes go in and come out", function()
  same(ins.frombytes("\0\1\255\3", "uint8", { 2, 2 }), { { 0, 1 }, { 255, 3 } })
  same(ins.asarray({ { 0, 1 }, { 255, 3 } }, "uint8").T:tobytes(), "\0\255\1\3")
  same(ins.frombytes(ins.asarray({ 0.1, -2 }):tobytes(), "float64"), { 0.1, -2 })
  fails("3 bytes do not make", ins.frombytes, "abc", "int16")
  fails("is not a length", ins.frombytes, "abc", "uint8", -1)
end)

test("an array prints, and runs along its first axis", function()
  local x = ins.asarray({ { 1, 2 }, { 3, 4 } }, "int32")
  same("x = " .. x, "x = [[1 2]\n [3 4]]")
  same(tostring(x.shape), "{2, 2}")
  assert(x.shape == x.T.shape and x.shape ~= x[1].shape)
  local seen = {}
  for at, row in x:ipairs() do
    seen[at] = row:totable()
  end
  same(seen, { { 1, 2 }, { 3, 4 } })
  fails("4 elements is not one number", x.item, x)
  fails("with a colon", x.totable)
  fails("no length", function() return #ins.asarray(1) end)
end)
