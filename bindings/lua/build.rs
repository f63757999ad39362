//! Links the module as Lua needs it.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // The interpreter supplies Lua's symbols. A library with thread-locals is never unloaded.
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-undefined,dynamic_lookup"),
        Ok("windows") => {}
        // Closing a Lua state unloads its modules, but the backends' threads go on running.
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete"),
    }
}
