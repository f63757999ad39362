//! Runs a library call that has several outputs, such as a factorisation.

use std::sync::Arc;

use insight_abi::Routine;
use smallvec::SmallVec;

use super::eval::{located, transfer};
use super::fuse::Nodes;
use super::handle::Handle;
use super::node::Node;
use super::storage::Storage;
use super::{fallback, library};
use crate::dtype::DType;
use crate::error::Result;
use crate::shape::{self, Dims};

/// The outputs of a routine that has no portable form, given their dtypes and shapes. The inputs
/// are on one device, which is not a trace's, and no operand is empty.
pub(crate) fn factorise(
    routine: Routine,
    inputs: &[&Handle],
    outputs: &[(DType, Dims)],
) -> Result<Vec<Handle>> {
    for (dtype, shape) in outputs {
        inputs[0].device.require(*dtype)?;
        shape::check_known(shape, dtype.size())?;
    }
    Handle::eval(inputs)?;
    let inputs: Vec<_> = inputs.iter().map(|input| input.0.clone()).collect();
    Ok(run(routine, &inputs, outputs)?.into_iter().map(Handle::of).collect())
}

/// The outputs of a routine, unless the device declines it. Each is like one of the inputs, which
/// are as for [`factorise`]. In each operand, its entry in `axes` changes places with the last axis.
pub(crate) fn offer_now<const N: usize>(
    routine: Routine,
    axes: &[usize],
    inputs: &[&Handle],
    like: [&Handle; N],
) -> Result<Option<[Handle; N]>> {
    let inputs: SmallVec<[_; 3]> = inputs.iter().map(|input| input.0.clone()).collect();
    let results = offer(routine, axes, &inputs, &like.map(|x| (x.dtype, x.shape.clone())))?;
    Ok(results.map(|results| std::array::from_fn(|at| Handle::of(results[at].clone()))))
}

fn run(routine: Routine, inputs: &[Arc<Node>], outputs: &[(DType, Dims)]) -> Result<Nodes> {
    if let Some(results) = offer(routine, &[], inputs, outputs)? {
        return Ok(results);
    }
    let device = inputs[0].device;
    let cpu = fallback::stand_in(device, routine)?;
    let moved = inputs.iter().map(|x| fallback::moved(x, &located(x)?, |x| transfer(x, cpu)));
    let results = run(routine, &moved.collect::<Result<Vec<_>>>()?, outputs)?;
    results.iter().map(|result| transfer(result, device)).collect()
}

fn offer(
    routine: Routine,
    axes: &[usize],
    inputs: &[Arc<Node>],
    outputs: &[(DType, Dims)],
) -> Result<Option<Nodes>> {
    let device = inputs[0].device;
    let mut results = Nodes::new();
    for (dtype, shape) in outputs {
        let storage = Storage::allocate(device, *dtype, shape.iter().product())?;
        results.push(Node::stored(device, *dtype, shape.clone(), storage.into()));
    }
    let nodes = || inputs.iter().chain(&results);
    let mut places = SmallVec::<[_; 5]>::new();
    for node in nodes() {
        places.push(located(node)?);
    }
    let operands: SmallVec<[_; 5]> = nodes().map(|node| &**node).zip(&places).collect();
    // SAFETY: the buffers of the outputs are new, and their layouts are dense.
    let taken = unsafe { library::call(routine, &[], axes, &operands)? };
    drop(operands);
    Ok(taken.then_some(results))
}
