-- Only what both Lua 5.4 and LuaJIT have, and the few things that the code asks after.
std = "min"
read_globals = { "jit", "newproxy", "unpack", "math.type", "package.searchpath", "table.unpack" }
max_line_length = 100

files["annotations"] = { unused = false, max_line_length = false }
files["*.rockspec"] = { std = "rockspec" }
