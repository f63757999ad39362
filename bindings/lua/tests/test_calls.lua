-- The registry's functions: arguments, axes, results, objects, errors and warnings.

local ins = require("insight")
local t = require("support")
local test, same, fails = t.test, t.same, t.fails

local x = ins.asarray({ { 3, 1, 2 }, { 4, 6, 5 } })

test("arguments go by position or by name", function()
  local sums = { { 6 }, { 15 } }
  same(ins.sum { x, 2, keepdims = true }, sums)
  same(ins.sum { x = x, axis = 2, keepdims = true }, sums)
  same(ins.sum(x, { axis = 2, keepdims = true }), sums)
  same(x:sum(2, { keepdims = true }), sums)
  same(x:sum { 2, keepdims = true }, sums)
  same(ins.linspace(0, 1, nil, false).size, 50)
  same(ins.linspace { 0, 1, nil, false, dtype = "float32" }[-1], 0.98, 1e-6)
  same(ins.meshgrid { { 1, 2 }, { 3 }, indexing = "ij" }[1], { { 1 }, { 2 } })
  same(ins.signal.windows.hann(5), { 0, 0.5, 1, 0.5, 0 }, 1e-12)
end)

test("a table with no names is data", function()
  same(ins.sum { 1, 2, 3 }, 6)
  same(x:reshape { 3, 2 }.shape, { 3, 2 })
  same(ins.concat { x, x }.shape, { 4, 3 })
  same(ins.concat { { x, x }, axis = 2 }.shape, { 2, 6 })
  same(ins.sum(x:unstack()), 21)
  fails("sum: a table with no names is data", ins.sum, { x })
end)

test("none is not nil", function()
  same(x:sort(nil), { { 1, 2, 3 }, { 4, 5, 6 } })
  same(x:sort(ins.none), { 1, 2, 3, 4, 5, 6 })
  same(x:sort { axis = ins.none }, { 1, 2, 3, 4, 5, 6 })
end)

test("a table of names can be one argument", function()
  local path = t.scratch() .. "/\255.npz"
  ins.io.save_npz(path, { a = x, compress = { 1, 2 } })
  same(ins.io.load_npz(path).compress, { 1, 2 })
  ins.io.save_npz(path, { b = x }, { compress = true })
  assert(ins.io.load_npz(path).b == x)

  -- More than LuaJIT's stack holds. They get as far as the missing folder.
  local many = {}
  for at = 1, 8100 do
    many["x" .. at] = x
  end
  fails("cannot write", ins.io.save_npz, t.scratch() .. "/missing/a.npz", many)
end)

test("axes and positions count from one", function()
  same(x:sum(1), { 7, 7, 7 })
  same(x:sum(-1), { 6, 15 })
  same(x:argmax(2), { 1, 2 })
  same(x[1]:argsort(), { 2, 3, 1 })
  same(x:take_along_axis(x:argsort()), x:sort():totable())
  same(x:gt(4):argwhere(), { { 2, 2 }, { 2, 3 } })
  same(x:permute_dims({ 2, 1 }).shape, { 3, 2 })
  same(x:topk(1).indices, { { 1 }, { 2 } })
  same(ins.searchsorted({ 10, 20 }, { 5, 15, 25 }), { 1, 2, 3 })
  same(ins.digitize({ 5, 15, 25 }, { 10, 20 }), { 1, 2, 3 })
  same(ins.split({ 1, 2, 3, 4 }, { 3 })[2], { 3, 4 })
  same(ins.split({ 1, 2, 3, 4 }, 4)[2], { 2 })
  local mesh = ins.stencil.Connectivity({ { 1, 2 }, { 2, -1 } }, 2)
  same(mesh:gather({ 10, 20 }), { { 10, 20 }, { 20, 0 } })
  same(mesh:table(), { { 1, 2 }, { 2, -1 } })
  local rng = ins.random.default_rng(0)
  same(rng:permutation(3):sort(), { 1, 2, 3 })
  same(rng:permutation({ 0, 0 }), { 0, 0 })
  same(rng:choice(1), 1)
  same(rng:choice { 3, 2, p = { 0, 0, 1 } }, { 3, 3 })
end)

test("errors count from one too", function()
  fails("count from 1", x.sum, x, 0)
  fails("axis 3 is out of range for an array with 2 axes", x.sum, x, 3)
  fails("axis 1 is named twice", x.sum, x, { 1, 1 })
  fails("index 7 is out of range", x.take, x, { 7 })
  fails("along axes (2,) and (1,)", ins.tensordot, x, x, { 2, 1 })
  fails("2 targets cannot have the entry 3", ins.stencil.Connectivity, { { 3 } }, 2)
end)

test("a function that starts with an array is a method", function()
  same(x:rfft().shape, { 2, 2 })
  same(x:matmul(x.T):det(), 14 * 77 - 28 * 28, 1e-9)
  same(x[1]:roll(1), { 2, 3, 1 })
  same(x[1]:repeat_(2).size, 6)
  same(x.zeros, nil)
end)

test("a result with parts has names, and unpacks", function()
  local found = ins.unique_counts({ 5, 7, 5 })
  local values, counts = found:unpack()
  same(values, { 5, 7 })
  same(counts, { 2, 1 })
  assert(rawequal(found.counts, counts) and rawequal(found[1], values) and #found == 2)
  same(tostring(ins.iinfo("int8")), '{bits = 8, max = 127, min = -128, dtype = "int8"}')
  same(select("#", ins.meshgrid({ 1 }, { 2 }, { 3 }):unpack()), 3)
end)

test("objects have methods", function()
  local rng = ins.random.Generator { seed = 5 }
  same(rng:normal { size = 2 }, ins.random.Generator.new(5):normal(0, 1, 2):totable())
  same(type(rng:spawn(2)[2]:random()), "number")
  t.contains(tostring(rng), "insight.Generator")
  fails("must be a Generator", rng.random, 3)
  fails("must be a Generator", rng.random, ins.profile.Timer())
  local cpu = ins.devices()[1]
  same({ tostring(cpu), cpu.kind, cpu.backend, cpu.index }, { "cpu", "cpu", "cpu", 0 })
  same(cpu:supports("int8"), true)
end)

test("a reader runs through its blocks", function()
  local path, blocks = t.scratch() .. "/blocks.wav", {}
  ins.io.write_audio(path, { 0.5, 0.25, -0.5 }, 8000)
  local reader = ins.io.AudioReader { path, block = 2 }
  reader:seek(1)
  for block in reader do
    blocks[#blocks + 1] = block:ravel():totable()
  end
  same(blocks, { { 0.5, 0.25 }, { -0.5 } })
  same(reader:position(), 4)
  fails("cannot be called", ins.random.Generator(1))
  t.contains(t.process(("w = ins.io.AudioWriter(%q, 8000, 1)"):format(path)), "was not saved")
end)

if t.has_integers then
  test("<close> closes a writer, or after an error discards it", function()
    local path = t.scratch() .. "/closed.wav"
    local write = load([[
      local ins, path, samples, finish = ...
      local writer <close> = ins.io.AudioWriter(path, 8000, 1)
      writer:write(samples)
      finish("stopped")
    ]])
    write(ins, path, { 0.5 }, tostring)
    fails("stopped", write, ins, path, { 0.25 }, error)
    same(ins.io.read_audio(path).samples:item(), 0.5)
  end)
end

test("a misuse names the function and the argument", function()
  fails("sum: there is no `axes` in (x, axis, dtype, keepdims)", ins.sum, { x, axes = 1 })
  fails("sum: `axis` is given twice", ins.sum, { x, 1, axis = 1 })
  fails("sum: `x` is missing", ins.sum)
  fails("at most 3 arguments by position", ins.sum, x, 1, nil, true)
  fails('`keepdims` must be true or false, not "yes"', ins.sum, { x, keepdims = "yes" })
  fails("beyond every parameter", ins.sum, { [2 ^ 40] = 1, axis = 1 })
  fails("slice: there is no `stop`", ins.slice, { stop = 1 })
end)

test("an error is a string with the caller's position", function()
  local misuses = { "ins.add(x, x.T)", "x + x.T", "x:sum(3)", "x[9]", "ins.random.Generator(-1)" }
  for _, misuse in ipairs(misuses) do
    local chunk = load("local ins, x = ...\nlocal _ = " .. misuse, "=user")
    same(select(2, pcall(chunk, ins, x)):sub(1, 8), "user:2: ")
    same(select(2, coroutine.resume(coroutine.create(chunk), ins, x)):sub(1, 8), "user:2: ")
  end
  fails("", function() return ins.ones(2 ^ 50):sort()[1] end)
  same(x:sum(), 21)
end)

test("warnings go to the standard error, or to a handler", function()
  local short = "ins.signal.welch{ins.ones(50), nperseg = 128}"
  t.contains(t.process(short), "insight: warning: (command line):1: ")
  local warn, seen = load("local ins = ... return (" .. short .. ")", "=user"), {}
  same(ins.on_warning(function(text) seen[#seen + 1] = text end), nil)
  same(warn(ins)[2].size, 26)
  ins.on_warning(error)
  local ok, why = pcall(warn, ins)
  same(ins.on_warning(nil), error)
  same({ #seen, seen[1]:sub(1, 8), ok, why }, { 1, "user:1: ", false, seen[1] })
end)

test("the annotations describe all that there is, and no more", function()
  local source = ""
  for _, name in ipairs({ "insight", "builtin" }) do
    local file = assert(io.open(t.root .. "/annotations/" .. name .. ".lua"))
    source = source .. file:read("*a"):gsub("function stencil", "function insight.stencil")
    file:close()
  end
  local described = {}
  for path in source:gmatch("\nfunction ([%w_.]+)%(") do
    described[path] = true
  end
  local function walk(namespace, path)
    for name, value in pairs(namespace) do
      local inner = path .. "." .. name
      if type(value) == "table" then
        walk(value, inner)
      else
        assert(described[inner] or source:find("@field " .. name .. " "), inner)
        described[inner] = nil
      end
    end
  end
  walk(ins, "insight")
  same(next(described), nil)
  for method in source:gmatch("\nArray%.([%w_]+) =") do
    same(type(x[method]), "function")
  end
end)
