-- Runs each demo as a user does, and the code in the manual.

local t = require("support")
local test, same = t.test, t.same

-- Each demo, a line of it, and how often that comes without a GPU and with one.
local DEMOS = {
  { "audio", "32000 frames, with RMS 0%.279", 1, 2 },
  { "basics", "The area under exp%(%-x²%) is 1%.77245", 1, 2 },
  { "fft", "120 Hz, amplitude 0%.5000", 1, 2 },
  { "linalg", "Every answer agrees with theory", 1, 2 },
  { "radar", "All 6 targets are within a cell", 1, 2 },
  { "transfer", "Every root is within [%d.]+e[-+]0[067]", 1, 3 },
}

local function printed(name, variables)
  local script = t.quoted(("%s/examples/%s.lua"):format(t.root, name))
  local output, status = t.shell(t.lua(variables) .. " " .. script)
  assert(status == 0, output)
  return output
end

for _, demo in ipairs(DEMOS) do
  local name, line, alone, with_gpu = demo[1], demo[2], demo[3], demo[4]
  test(name .. " says nothing of a GPU that is not there", function()
    local output = printed(name, { INSIGHT_BACKENDS = "cpu" })
    same(select(2, output:gsub(line, "")), alone)
    same(output:lower():find("gpu"), nil)
  end)

  -- The sections cost some seconds of compiling, and do not depend on which Lua runs them.
  if t.has_integers then
    test(name .. " has a section for a GPU", function()
      local output = printed(name, { INSIGHT_BACKENDS = "cpu,wgpu", INSIGHT_WGPU_SOFTWARE = "1" })
      same(select(2, output:gsub(line, "")), with_gpu)
    end)
  end
end

test("the manual's code runs", function()
  local file = assert(io.open(t.root .. "/../../docs/lua.md"))
  local blocks = {}
  for block in file:read("*a"):gmatch("```lua\n(.-)```") do
    blocks[#blocks + 1] = block
  end
  file:close()
  assert(#blocks > 0)
  assert(load(table.concat(blocks), "=lua.md"))()
end)
