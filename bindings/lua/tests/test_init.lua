-- Each way of choosing backends, in a process of its own.

local t = require("support")
local test, same, contains, quoted = t.test, t.same, t.contains, t.quoted

local beside = t.module:match("^(.*)/")
local alone = t.scratch() .. "/alone"
same({ t.shell(("mkdir %s && cp %s %s"):format(quoted(alone), quoted(t.module), quoted(alone))) },
  { "", 0 })

-- A folder with the plugins of these backends.
local function plugins(names)
  local folder = t.scratch() .. "/" .. names:gsub(" ", "-")
  local command = "mkdir -p " .. quoted(folder)
  for name in names:gmatch("%S+") do
    local from = quoted(name == "cpu" and beside or t.simulated)
    command = ("%s && ln -sf $(cd %s && pwd)/*_%s_backend.* %s")
      :format(command, from, name, quoted(folder))
  end
  same({ t.shell(command) }, { "", 0 })
  return folder
end

local PRELUDE = [[
  local function show(...) print(table.concat({ ... }, " ")) end
  local function try(...) print((select(2, pcall(...)) or "ok")) end
  local function has(kind) return tostring(ins.has_device(kind)) end
  local function state() show(tostring(ins.devices()), has("cpu"), has("gpu")) end
]]

-- Runs code where the only plugins are those named, and the simulated GPUs say when they start.
local function with(names, code, variables)
  variables = variables or {}
  variables.LUA_CPATH, variables.INSIGHT_BACKEND_PATH = alone .. "/?.so", plugins(names)
  return t.process(PRELUDE .. code, variables)
end

local ALL, CHATTY = "cpu narrow sim", "narrow:chatty,sim:chatty"

test("loading initialises, and starts no GPU until one is asked for", function()
  local code = "print(ins.is_initialized(), ins.ones(3):sum() == 3)"
  same(with(ALL, code, { SIM_QUIRKS = CHATTY }), "true\ttrue\n")
  contains(with(ALL, "ins.has_device('gpu')", { SIM_QUIRKS = CHATTY }), "started")
  same(with(ALL, "state()"), "{cpu, narrow:0} true true\n")
end)

test("init() keeps the CPU and the first GPU that works", function()
  same(with(ALL, "ins.init() state()"), "{cpu, narrow:0} true true\n")
  same(with(ALL, "ins.init() state()", { SIM_QUIRKS = "narrow:no-device" }),
    "{cpu, sim:0} true true\n")
  same(with("cpu", "ins.init() state()"), "{cpu} true false\n")
  same(with(ALL, "ins.init() state()", { INSIGHT_BACKENDS = "sim" }), "{sim:0} false true\n")
end)

test("init() requires the CPU", function()
  contains(with("sim", "try(ins.init)"), ": Failed to load CPU backend")
  contains(with("sim", "try(ins.ones, 1)"), ": Failed to load CPU backend")
end)

test("init({}) loads nothing", function()
  same(with(ALL, "ins.init({}) state()"), "{} false false\n")
end)

test('init({"cpu"}) starts no GPU', function()
  same(with(ALL, "ins.init({'cpu'}) state()", { SIM_QUIRKS = CHATTY }), "{cpu} true false\n")
end)

test("named backends load in order", function()
  local code = "ins.init({'cpu', 'sim', 'narrow'}) state()"
  same(with(ALL, code), "{cpu, sim:0, narrow:0} true true\n")
end)

test("a GPU alone needs no CPU", function()
  local code = "ins.init({'sim'}) state() print(ins.ones(2).device)"
  same(with("sim", code), "{sim:0} false true\nsim:0\n")
end)

test("a second call does nothing", function()
  same(with(ALL, "ins.init({'cpu'}) ins.init({'sim'}) ins.init() state()"), "{cpu} true false\n")
  same(with(ALL, "ins.ones(1) ins.init({'sim'}) state()"), "{cpu, narrow:0} true true\n")
end)

test("a call that fails changes nothing", function()
  local code = "try(ins.init, {'cpu', 'sim'}) ins.init({'narrow'}) state()"
  local output = with(ALL, code, { SIM_QUIRKS = "sim:no-device" })
  contains(output, ": Failed to load GPU backend: sim")
  contains(output, "\n{narrow:0} false true\n")
end)

test("load_backend succeeds with or without a device", function()
  local code = "ins.init({'cpu'}) try(ins.load_backend, 'sim') state()"
  same(with(ALL, code), "ok\n{cpu, sim:0} true true\n")
  same(with(ALL, code, { SIM_QUIRKS = "sim:no-device" }), "ok\n{cpu} true false\n")
  contains(with("cpu", code), ": Failed to load GPU backend: sim")
end)

test("has_device is true only of a working device of that kind", function()
  same(with("cpu sim", "show(has('gpu'))", { SIM_QUIRKS = "sim:not-a-gpu" }), "false\n")
  contains(with("cpu", "try(ins.has_device, 'tpu')"), 'must be one of ["cpu", "gpu"]')
end)

test("a search path can be added after loading", function()
  local code = ("ins.add_backend_search_path(%q) state()"):format(plugins("sim"))
  same(with("cpu", code), "{cpu, sim:0} true true\n")
end)

test("plugins are found beside the module from any directory", function()
  local code = quoted('print(require("insight").ones(2).device)')
  local parent, name = beside:match("^(.*)/(.*)$")
  local lua = t.lua({ LUA_CPATH = "./" .. name .. "/?.so" })
  same({ t.shell(("cd %s && %s -e %s"):format(quoted(parent), lua, code)) }, { "cpu\n", 0 })
end)

test("tables and numbers join an array on a device with no 64-bit types", function()
  local code = [[
    local x = ins.asarray { { 3.0, 1, 2 }, device = "narrow:0" } + { 0.5, 0.5, 0.5 }
    x[{ { 2 } }] = { 9 }
    local y = ins.scan(function(sum, it) return sum + it, sum end, 0, x[x:argsort()]).outputs
    print(y, y.dtype, y.device, ins.asarray(y, "float64", "cpu"):argmax())
  ]]
  same(with(ALL, code), "[0.  2.5 6. ]\tfloat32\tnarrow:0\t3\n")
end)
