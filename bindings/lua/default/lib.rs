//! Chooses Lua 5.4 for builds of the whole workspace, by depending on that feature of mlua.
//!
//! mlua's versions exclude each other, so they cannot be features of `insight-lua`, or
//! `--all-features` would fail. The same build with `--exclude insight-lua-default --features
//! mlua/luajit` is for LuaJIT, and compiles nothing again but mlua and the module.
