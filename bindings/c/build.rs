//! Gives the library the name that it is installed under, so that programs ask for it by that.

fn main() {
    let flag = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // Its threads outlive any call, so `dlclose` must leave it in place.
        Ok("linux") => "-Wl,-soname,libinsight.so,-z,nodelete",
        Ok("macos") => "-Wl,-install_name,@rpath/libinsight.dylib",
        _ => return,
    };
    println!("cargo::rustc-cdylib-link-arg={flag}");
}
