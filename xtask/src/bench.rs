//! Times Insight beside its peers, with the driver in `bench/insight_bench`.

use std::num::NonZero;
use std::path::PathBuf;
use std::process::Command;
use std::thread;

use anyhow::Result;

use crate::cargo::{self, Profile};
use crate::process::Run;
use crate::{python, stage};

/// The peers besides NumPy, without which nothing runs.
const PEERS: [&str; 4] = ["scipy", "numba", "jax", "gt4py"];

/// What sets the number of threads of Insight, OpenMP, OpenBLAS, Accelerate, Numba and XLA.
const THREAD_VARIABLES: [&str; 6] = [
    "INSIGHT_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
    "PJRT_NPROC",
];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The workloads to run [default: all], or one of the other benchmarks: `select` for the
    /// selection policies, `small` for the small costs from Python, and `sweep`, with words that its
    /// cells must have, for whatever is slower than NumPy or SciPy
    names: Vec<String>,
    /// The number of threads for everybody [default: one for each core]
    #[arg(long)]
    threads: Option<NonZero<usize>>,
    /// The number of turns that everybody gets
    #[arg(long, default_value = "9")]
    rounds: NonZero<usize>,
    #[arg(long, value_enum, default_value_t)]
    profile: Profile,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let threads = options.threads.map_or_else(thread::available_parallelism, Ok)?.to_string();
    let folder = cargo::target_dir()?.join("bench");
    if options.names == ["select"] {
        let mut program = Command::new(stage::program("bench-select", options.profile)?);
        return program.env("INSIGHT_BACKEND_PATH", stage::backends(options.profile)?).run();
    }
    let python = python_with_peers()?;
    let mut driver = Command::new(&python);
    driver.current_dir(cargo::root().join("bench")).arg("-m");
    if let [name, words @ ..] = &options.names[..]
        && ["small", "sweep"].contains(&name.as_str())
    {
        python::install_insight(&python, cargo::root().join("bindings/python"))?;
        driver.arg(format!("insight_bench.{name}")).args(words);
    } else {
        driver.arg("insight_bench").args(&options.names);
        driver.arg("--program").arg(stage::program("insight", options.profile)?);
        driver.env("INSIGHT_BACKEND_PATH", stage::backends(options.profile)?);
    }
    driver.args(["--rounds", &options.rounds.to_string()]);
    // Libraries read these as they load, which is too early for the driver to set them.
    driver.envs(THREAD_VARIABLES.map(|name| (name, &threads)));
    driver.env("INSIGHT_CACHE_DIR", folder.join("insight")).env("GT_CACHE_ROOT", &folder);
    // OpenBLAS does best when left to detect the processor.
    driver.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    println!("Threads: {threads}.\n");
    driver.run()
}

/// An interpreter with NumPy and every peer that will install. The driver names the others.
fn python_with_peers() -> Result<PathBuf> {
    let python = python::environment("bench", &["numpy"])?;
    let install = |packages: &[&str]| python::pip_install(&python).args(packages).run();
    eprintln!("Making sure of {}", PEERS.join(", "));
    // Asked for all at once, pip finds versions that suit one another, but installs all or none.
    if install(&PEERS).is_err() {
        for peer in PEERS {
            install(&[peer]).unwrap_or_else(|_| eprintln!("warning: could not install {peer}"));
        }
    }
    Ok(python)
}
