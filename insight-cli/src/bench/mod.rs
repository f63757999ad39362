//! `insight bench`: times the workloads on a device, beside its copy bandwidth.

mod arrays;
mod serve;
mod signals;
mod stencils;
mod workload;

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;

use insight_core::{self as ins, Array, Device, ErrorKind};

use crate::output::unless_closed;
use workload::{Prepared, Workload};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The device, such as cpu, gpu:1, cuda or wgpu:0
    #[arg(default_value = "best")]
    device: String,
    /// Time only this workload, and any others so named
    #[arg(long, value_name = "WORKLOAD")]
    only: Vec<String>,
    /// Answer the driver that compares Insight with other libraries, through this folder
    #[arg(long, hide = true, value_name = "FOLDER")]
    serve: Option<PathBuf>,
}

/// Long enough for kernels to be compiled in the background, and for a GPU's clock to rise.
const WARM_UP_SECONDS: f64 = 1.0;
const TURN_SECONDS: f64 = 0.1;
const TURNS: usize = 5;

pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let mut chosen = options.only.iter().map(|name| find(name)).collect::<Result<Vec<_>, _>>()?;
    if chosen.is_empty() {
        chosen.extend(workloads());
    }
    let device = open(&options.device)?;
    if let Some(folder) = &options.serve {
        return Ok(serve::run(device, folder, out)?);
    }

    let mut print = |line: String| unless_closed(writeln!(out, "{line}"));
    let copy = measure(&arrays::COPY, device)?.bandwidth;
    print(format!("{device} ({}) copies at {:.1} GB/s\n", device.info().name, copy / 1e9))?;
    print(format!("{:49}{:>11}{:>9}{:>11}", "workload", "time", "GB/s", "of a copy"))?;
    for workload in chosen.into_iter().filter(|workload| workload.name != arrays::COPY.name) {
        let figures = match measure(workload, device) {
            Ok(Speed { seconds, bandwidth }) => {
                let (time, share) = (duration(seconds), 100.0 * bandwidth / copy);
                format!("{time:>11}{:9.1}{share:10.0}%", bandwidth / 1e9)
            }
            Err(error) if error.kind() == ErrorKind::DType => format!("  {error}"),
            Err(error) => return Err(format!("{}: {error}", workload.name).into()),
        };
        print(format!("{:15}{:34}{figures}", workload.name, workload.title))?;
    }
    Ok(())
}

fn workloads() -> impl Iterator<Item = &'static Workload> {
    [arrays::WORKLOADS, stencils::WORKLOADS, signals::WORKLOADS].into_iter().flatten()
}

fn find(name: &str) -> Result<&'static Workload, String> {
    workloads().find(|workload| workload.name == name).ok_or_else(|| {
        let names: Vec<_> = workloads().map(|workload| workload.name).collect();
        format!("there is no workload `{name}`; try {}", names.join(", "))
    })
}

/// Loads the backend that a name such as `wgpu:0` needs, which `init` may have passed over.
fn open(name: &str) -> ins::Result<Device> {
    match name.split_once(':').map_or(name, |(backend, _)| backend) {
        "gpu" | "best" => ins::init()?,
        backend => ins::init_with(&[backend])?,
    }
    name.parse()
}

struct Speed {
    seconds: f64,
    /// The bytes of the inputs and the results, over the time. No temporary counts.
    bandwidth: f64,
}

fn measure(workload: &Workload, device: Device) -> ins::Result<Speed> {
    let prepared = Prepared::new(workload, device)?;
    let (mut calls, mut spent) = (1, 0.0);
    while spent < WARM_UP_SECONDS {
        let seconds = prepared.time(calls)?;
        spent += seconds;
        calls = (calls as f64 * TURN_SECONDS / seconds.max(TURN_SECONDS / 100.0)).ceil() as u64;
    }
    let mut turns = (0..TURNS).map(|_| prepared.time(calls)).collect::<ins::Result<Vec<_>>>()?;
    turns.sort_by(f64::total_cmp);
    let seconds = turns[TURNS / 2] / calls as f64;

    let results = (prepared.call)()?;
    let arrays = prepared.inputs.iter().map(|(_, input)| input).chain(&results);
    let bytes: usize = arrays.map(|array: &Array| array.size() * array.dtype().size()).sum();
    Ok(Speed { seconds, bandwidth: bytes as f64 / seconds })
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}
