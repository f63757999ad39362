-- Reading and writing through keys.

local ins = require("insight")
local t = require("support")
local test, same, fails = t.test, t.same, t.fails

local function matrix()
  return ins.asarray({ { 1, 2, 3 }, { 4, 5, 6 } }, "int32")
end

test("positions count from one, and from the end", function()
  local x = matrix()
  same({ x[1][2], x[{ 2, 1 }], x[{ -1, -1 }], x["1, -2"], x[4 / 2][1] }, { 2, 4, 6, 2, 4 })
  same(x[-1], { 4, 5, 6 })
  fails("count from 1", function() return x[0] end)
  fails("index 4 is out of range for axis 2, which has length 3", function() return x[{ 1, 4 }] end)
  fails("index -3 is out of range for axis 1,", function() return x[-3] end)
  fails("1.5 cannot be an index", function() return x[1.5] end)
  fails("true cannot be an index", function() return x[true] end)
  fails("nil cannot be an index", function() return x[nil] end)
end)

test("a slice is a for loop over the positions that there are", function()
  local x = ins.asarray({ 1, 2, 3, 4 })
  for _, step in ipairs({ 1, 2, -1, -3 }) do
    for first = -6, 6 do
      for last = -6, 6 do
        local from, to = first < 0 and first + 5 or first, last < 0 and last + 5 or last
        from = step > 0 and math.max(from, 1) or math.min(from, 4)
        local expected = {}
        for at = from, to, step do
          expected[#expected + 1] = at >= 1 and at <= 4 and at or nil
        end
        if first ~= 0 then
          same(x[ins.slice(first, last, step)], expected)
        end
      end
    end
  end
end)

test("slices are strings", function()
  local x = matrix()
  same(x[":, 2:"], { { 2, 3 }, { 5, 6 } })
  same(x[{ "::-1", ":2" }], { { 4, 5 }, { 1, 2 } })
  same(x["..., 1"], { 1, 4 })
  same(x[{ 1, ins.slice { step = 2 } }], { 1, 3 })
  same(x[1][":" .. 4 / 2], { 1, 2 })
  same(x[{ ":", ins.newaxis }].shape, { 2, 1, 3 })
  fails("count from 1", function() return x["0:2"] end)
  fails("step", function() return x["::0"] end)
  fails('"1:2:3:4" is not', function() return x["1:2:3:4"] end)
  fails('"1:n" is not', function() return x["1:n"] end)
end)

test("masks and arrays of positions pick elements", function()
  local x = matrix()
  same(x[x:gt(2)], { 3, 4, 5, 6 })
  same(x[{ { 2, 1 }, { 1, -1 } }], { 4, 3 })
  same(x[{ ":", { true, false, true } }], { { 1, 3 }, { 4, 6 } })
  same(x[ins.asarray({ 2 }, "uint8")], { { 4, 5, 6 } })
  same(x[{ {} }].shape, { 0, 3 })
  same(x[x:gt(4):nonzero()], { 5, 6 })
  fails("count from 1", function() return x[{ { 1, 0 } }] end)
  fails("index 3 is out of range for axis 1,", function() return x[{ { 3 } }] end)
  fails("cannot be an index", function() return x[{ { 1.5 } }] end)
end)

test("a write changes that array alone", function()
  local x = matrix()
  local row, doubled = x[1], 2 * x
  x[{ 1, 2 }] = 9
  x[{ 2, "2:" }] = { 7, 8 }
  x[x:eq(1)] = -1
  x[":, 1"] = x[":, 1"] * 10
  same(x, { { -10, 9, 3 }, { 40, 7, 8 } })
  same(row, { 1, 2, 3 })
  same(doubled, { { 2, 4, 6 }, { 8, 10, 12 } })
  x:put({ 1, -1 }, 0)
  ins.put { a = x, ind = 2, v = 1 }
  same(x, { { 0, 1, 3 }, { 40, 7, 0 } })
end)

test("no write is lost in silence", function()
  local x = matrix()
  fails("Write `x[{1, 2}] = y`", function() x[1][2] = 5 end)
  fails("a part of another", function() x.T[1] = 5 end)
  fails("a part of another", function() x[x:gt(0)][1] = 5 end)
  fails("a part of another", function() x[1]:put(1, 5) end)
  fails("so it must be an array", ins.put, { 1, 2 }, 1, 5)
  fails("is not a position", function() x.shape = 6 end)
  fails("cannot hold none", function() x[1] = nil end)
  fails("index 3 is out of range", function() x[3] = 0 end)
  same(x, { { 1, 2, 3 }, { 4, 5, 6 } })
  local row = x[1]:copy()
  row[2] = 5
  same(row, { 1, 5, 3 })

  local warning = "(command line):1: a view of an array was changed and never read"
  local lost = "local x = ins.eye(2) x:reshape(4)[1] = 5 x:diagonal()[1] = 5 "
    .. "ins.linalg.diagonal(x)[1] = 5 x:broadcast_to({2, 2})[1] = 5"
  same(select(2, t.process(lost):gsub(warning:gsub("%p", "%%%0"), "")), 4)
  same(t.process("local y = ins.zeros(4):reshape({2, 2}) y[1] = 5 print(y:sum() == 10)"), "true\n")
end)

test("writing elements copies nothing", function()
  local x = ins.zeros(1e6)
  x[1] = 1
  x:eval()
  local before = ins.profile.counters()
  for at = 2, 100 do
    x[at] = x[at - 1] + 1
  end
  same(x[100], 100)
  assert(ins.profile.counters(before).bytes_allocated < 1e6)
end)

test("a region is a key", function()
  same(ins.stencil.select_region(":, 2:-2", 0, matrix()), { { 1, 0, 3 }, { 4, 0, 6 } })
  fails("a region is made of", ins.stencil.select_region, { { 1 } }, 0, matrix())
end)
