-- Install with `luarocks make` in this folder. It needs Rust.
rockspec_format = "3.0"
package = "insight"
version = "dev-1"
-- `luarocks make` builds the checkout that it is run in, and fetches nothing.
source = { url = "file://." }
description = {
  summary = "Arrays and signal processing, fused and run on any device",
  detailed = "For Lua 5.4, and as a rock of Lua 5.1 for LuaJIT.",
  license = "MIT OR Apache-2.0",
}
supported_platforms = { "unix" }
dependencies = { "lua >= 5.1, < 5.5" }
build = {
  type = "command",
  build_command = '"$(LUA)" rock.lua',
  install = { lib = { insight = "insight.so" } },
  copy_directories = { "annotations", "examples" },
}
