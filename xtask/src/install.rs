//! Lays out the C library or the Julia package in a folder, from where it needs no checkout.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::cargo::{self, Profile};
use crate::files::{copy, copy_folder};
use crate::stage;

/// The arguments with which `julia` succeeds, if it is new enough.
pub(crate) const JULIA_PROBE: &[&str] = &["--startup-file=no", "-e", r#"exit(VERSION < v"1.12")"#];

/// A binding that has no installer of its own language's.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Binding {
    /// `include/insight.h`, and in `lib` the library, the plugins and a file for pkg-config
    C,
    /// The package `Insight`, with the library and the plugins inside
    Julia,
}

pub(crate) fn run(binding: Binding, prefix: &Path, profile: Profile) -> Result<()> {
    let prefix = path::absolute(prefix)?;
    match binding {
        Binding::C => c(&prefix, profile),
        Binding::Julia => julia(&prefix, profile),
    }
    .with_context(|| format!("installing in {}", prefix.display()))
}

fn c(prefix: &Path, profile: Profile) -> Result<()> {
    libraries(&prefix.join("lib"), profile)?;
    copy_folder(&cargo::root().join("bindings/c/include"), &prefix.join("include"))?;
    let description = format!(
        "prefix=${{pcfiledir}}/../..\n\n\
         Name: Insight\n\
         Description: Arrays and signal processing, fused and run on any device\n\
         Version: {}\n\
         Cflags: -I${{prefix}}/include\n\
         Libs: -L${{prefix}}/lib -linsight\n",
        env!("CARGO_PKG_VERSION")
    );
    fs::create_dir_all(prefix.join("lib/pkgconfig"))?;
    Ok(fs::write(prefix.join("lib/pkgconfig/insight.pc"), description)?)
}

fn julia(prefix: &Path, profile: Profile) -> Result<()> {
    let (source, package) = (cargo::root().join("bindings/julia"), prefix.join("Insight"));
    libraries(&package.join("lib"), profile)?;
    for folder in ["src", "examples"] {
        copy_folder(&source.join(folder), &package.join(folder))?;
    }
    copy(&source.join("Project.toml"), &package.join("Project.toml")).map(drop)
}

/// Puts `libinsight` and the plugins in a folder, and leaves all else there alone.
fn libraries(folder: &Path, profile: Profile) -> Result<()> {
    let mut files = vec![(stage::c(profile)?, format!("{DLL_PREFIX}insight{DLL_SUFFIX}").into())];
    for plugin in fs::read_dir(stage::backends(profile)?)? {
        files.push(plugin.map(|plugin| (plugin.path(), plugin.file_name()))?);
    }
    fs::create_dir_all(folder)?;
    for (from, name) in files {
        // Writing over a library would crash any program that has it open; renaming does not.
        let fresh = tempfile::NamedTempFile::new_in(folder)?;
        copy(&from, fresh.path())?;
        fresh.persist(folder.join(name))?;
    }
    Ok(())
}

/// Installs in a folder of `target`, and gives that.
pub(crate) fn staged(binding: Binding, profile: Profile) -> Result<PathBuf> {
    let name = if let Binding::C = binding { "stage/c" } else { "stage/julia" };
    let prefix = cargo::fresh_folder(name)?;
    run(binding, &prefix, profile).map(|()| prefix)
}

/// The variables by which Julia finds the package in a prefix, and keeps its cache in `target`.
pub(crate) fn julia_variables(prefix: &Path) -> Result<Vec<(&'static str, OsString)>> {
    // An empty entry stands for Julia's own folders.
    let before_julias = |folder: &Path| env::join_paths([folder, Path::new("")]);
    Ok(vec![
        ("JULIA_LOAD_PATH", before_julias(prefix)?),
        ("JULIA_DEPOT_PATH", before_julias(&cargo::target_dir()?.join("julia"))?),
    ])
}
