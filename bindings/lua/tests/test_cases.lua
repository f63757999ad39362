-- Runs bindings/cases.txt, which Python and Julia run too.

local ins = require("insight")
local support = require("support")

local unpack = table.unpack or unpack -- luacheck: ignore

local function at(value)
  if type(value) ~= "table" then
    return value < 0 and value or value + 1
  end
  local shifted = {}
  for i, item in ipairs(value) do
    shifted[i] = at(item)
  end
  return shifted
end

local names = {
  ["true"] = true, ["false"] = false, none = ins.none, nan = 0 / 0, inf = math.huge,
  z = ins.complex, at = at, ["repeat"] = ins.repeat_,
}

function names.table(...)
  local items, named = { ... }, {}
  for i = 1, #items, 2 do
    named[items[i]] = items[i + 1]
  end
  return named
end

function names.part(items, key)
  return items[type(key) == "number" and key + 1 or key]
end

function names.file(name)
  return support.scratch() .. "/" .. name
end

for dtype in ("bool int8 uint8 int32 int64 float32 float64 complex64 complex128"):gmatch("%w+") do
  names[dtype] = function(data)
    return ins.asarray(data, dtype)
  end
end

-- The rest of the line, which is evaluated as it is read.
local text

local function take(pattern)
  local found, rest = text:match("^%s*" .. pattern .. "()")
  text = rest and text:sub(rest) or text
  return found
end

local evaluate

-- The items up to a closing bracket, and those among them that have names.
local function items(closing)
  local positional, named = {}, nil
  while not take("(%" .. closing .. ")") do
    local name = take("([%w_]+)=")
    if name then
      named = named or {}
      named[name] = evaluate()
    else
      positional[#positional + 1] = evaluate()
    end
    take("(,)")
  end
  return positional, named
end

local function call(f, object)
  local arguments, named = items(")")
  arguments[#arguments + 1] = named
  if object then
    table.insert(arguments, 1, object)
  end
  return f(unpack(arguments))
end

function evaluate()
  local literal = take('"(.-)"') or tonumber(take("(%-?%d[%d.e+-]*)") or "")
  if literal then
    return literal
  elseif take("(%[)") then
    return (items("]"))
  end
  local name = assert(take("([%w_]+)"), "a value is missing")
  local value, owner = names[name], nil
  if value == nil then
    value = ins[name]
  end
  while true do
    if take("(%()") then
      value, owner = call(value, type(owner) == "userdata" and owner), nil
    else
      local field = take("%.([%w_]+)")
      if not field then
        return value
      end
      value, owner = value[field], value
    end
  end
end

local function is_same(found, expected)
  if type(expected) == "table" then
    for i, item in ipairs(expected) do
      if not is_same(found[i], item) then
        return false
      end
    end
    return #found == #expected
  elseif type(expected) == "number" then
    return math.abs(found - expected) <= 1e-6 * math.abs(expected)
  elseif not ins.is_array(expected) then
    return found == expected
  elseif found.dtype ~= expected.dtype or not is_same(found.shape, expected.shape) then
    return false
  end
  found, expected = found:astype("complex128"), expected:astype("complex128")
  local finite = expected:nan_to_num({ posinf = 0, neginf = 0 })
  local size = finite.size > 0 and finite:abs():max() or 0
  return ins.allclose(found, expected, 0, 1e-6 * size, true)
end

for line in io.lines(support.root .. "/../cases.txt") do
  if line:find("^[^#]") then
    support.test(line, function()
      text = line
      local name = take("([%w_]+) = ")
      local found = evaluate()
      if name then
        names[name] = found
      elseif take("(==)") and not is_same(found, evaluate()) then
        error("it gave " .. tostring(found), 0)
      end
      assert(text == "", "some of the line was not read")
    end)
  end
end
