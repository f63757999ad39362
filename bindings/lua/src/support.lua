-- The parts of the module that are best said in Lua. This is compiled into it.

local collectgarbage, error, rawget, tostring, type = collectgarbage, error, rawget, tostring, type
local concat, unpack = table.concat, table.unpack or unpack

local support = { pcall = pcall, has_integers = _VERSION ~= "Lua 5.1" }

-- A closing state runs the newest finalizers first. Those that are older than the module come after
-- mlua has freed its own data, when any call into the module would read that.
local is_closed = false
local function note_closing()
  is_closed = true
end
support.sentinel = newproxy and newproxy(true) or setmetatable({}, { __gc = note_closing })
getmetatable(support.sentinel).__gc = note_closing

local function finish(ok, value)
  if ok then
    return value
  end
  error(value, 0)
end

-- A native function gives its failure as `pcall` would. Raised by mlua, that would be a userdata.
function support.raising(native)
  return function(...)
    if is_closed then
      error("Insight cannot be used, since Lua is closing and has finalized it", 2)
    end
    return finish(native(...))
  end
end

-- An `__index` that finds methods without leaving Lua.
function support.indexing(methods, otherwise)
  return function(self, key)
    return methods[key] or otherwise(self, key)
  end
end

function support.collect()
  if collectgarbage("isrunning") then
    collectgarbage()
  end
end

function support.ipairs(x)
  local length = #x
  return function(_, at)
    if at < length then
      return at + 1, x[at + 1]
    end
  end, x, 0
end

function support.constructing(new)
  return function(_, ...)
    return new(...)
  end
end

-- After an error, a writer must not put half a file in the place of a whole one.
function support.close(object, failure)
  local close = failure ~= nil and object.discard or object.close
  if close then
    close(object)
  end
end

-- For `for block in reader do`.
function support.next_block(object)
  if not object.read then
    error(tostring(object) .. " cannot be called, or run through", 2)
  end
  return object:read()
end

-- The digits of one of LuaJIT's 64-bit integers, or the parts of one of its complex numbers.
function support.from_cdata(value)
  local ctype = tostring(require("ffi").typeof(value))
  if ctype == "ctype<int64_t>" or ctype == "ctype<uint64_t>" then
    return tostring(value):match("^-?%d+")
  elseif ctype == "ctype<complex>" or ctype == "ctype<complex float>" then
    return nil, value.re, value.im
  end
end

local function equal_items(a, b)
  for at = 1, #a do
    if a[at] ~= b[at] then
      return false
    end
  end
  return #a == #b
end

-- The metatable of a result with several parts. With no `count`, it is a list of any length.
function support.parts(names, count)
  local positions, methods = {}, {}
  for at = 1, #names do
    positions[names[at]] = at
  end

  function methods:unpack()
    return unpack(self, 1, count or #self)
  end

  local function index(self, key)
    if positions[key] then
      return rawget(self, positions[key])
    end
    return methods[key]
  end

  local function show(self)
    local items = {}
    for at = 1, count or #self do
      local text = type(self[at]) == "string" and ("%q"):format(self[at]) or tostring(self[at])
      items[at] = names[at] and names[at] .. " = " .. text or text
    end
    return "{" .. concat(items, ", ") .. "}"
  end

  return { __index = index, __tostring = show, __eq = equal_items }
end

return support
