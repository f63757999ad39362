//! A node: an array that is either stored, or pending as an operation on other nodes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use insight_abi::Routine;
use insight_abi::ir::Reduction;
use smallvec::SmallVec;

use super::constant::Constant;
use super::cost::{Cost, Usage};
use super::function::Function;
use super::ledger::{Orphan, WeakList};
use super::storage::Storage;
use crate::dtype::DType;
use crate::error::Result;
use crate::runtime::Device;
use crate::shape::{AxisSet, Dim, Dims, Map};

/// How a pending node comes from its inputs.
#[derive(Clone)]
pub(crate) enum Op {
    /// One value everywhere.
    Fill(Constant),
    /// The integers from zero, in row-major order.
    Count,
    /// A carry or an element in a scan's function. It has a value only in the scan's kernel.
    Variable,
    /// A function of inputs that have its shape.
    Apply(&'static Function),
    /// Elements of its input, which is never itself a pending view when this is made.
    View(Arc<Map>),
    /// Its input's elements in row-major order.
    Reshape,
    /// A view of its first input, moved along each of some axes of that input by a further input,
    /// which has its shape and holds positions that are in range. If it `skips`, a negative one
    /// gives zero.
    Gather { map: Arc<Map>, axes: AxisSet, skips: bool },
    /// Its input, folded along some axes.
    Reduce(Fold, AxisSet),
    /// Its inputs, joined along an axis.
    Concat(usize),
    /// A library call on its inputs.
    Library(Arc<Call>),
}

/// A library call, and what to do if the device declines it.
pub(crate) struct Call<F: ?Sized = PortableForm> {
    pub(crate) routine: Routine,
    pub(crate) integers: SmallVec<[u64; 3]>,
    /// The axis that changes places with the last, in each operand that has it.
    pub(crate) axis: usize,
    pub(crate) portable: F,
}

/// Gives a call's result by kernels alone, or nothing if that is beyond the device.
type PortableForm = dyn Fn(&[Input]) -> Result<Option<Input>> + Send + Sync;

/// What a reduction gives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fold {
    /// The values, combined.
    Value(Reduction),
    /// The position of the first least or greatest.
    Position(Reduction),
    /// At each position, the values so far, combined.
    Running(Reduction),
}

#[derive(Clone)]
pub(crate) enum Input {
    Node(Arc<Node>),
    /// Only [`Op::Apply`] takes these.
    Constant(Constant),
}

pub(crate) type Inputs = SmallVec<[Input; 2]>;

impl Input {
    pub(super) fn node(&self) -> Option<&Arc<Node>> {
        match self {
            Self::Node(node) => Some(node),
            Self::Constant(_) => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Pending {
    pub(super) op: Op,
    pub(super) inputs: Inputs,
}

impl Pending {
    pub(super) fn nodes(&self) -> impl Iterator<Item = &Arc<Node>> {
        self.inputs.iter().filter_map(Input::node)
    }

    /// An input of an operation other than [`Op::Apply`].
    pub(super) fn input(&self, at: usize) -> &Arc<Node> {
        self.inputs[at].node().expect("only functions take constants")
    }
}

#[derive(Clone)]
pub(super) enum State {
    /// The buffer holds exactly its elements, in row-major order.
    Stored(Arc<Storage>),
    Pending(Pending),
}

pub(crate) struct Node {
    pub(crate) device: Device,
    pub(crate) dtype: DType,
    pub(crate) shape: Dims,
    /// The shape as numbers, which in a trace are estimates.
    pub(crate) extents: Dims<usize>,
    /// Their product.
    pub(crate) len: usize,
    /// Whether it depends on a scan's variable.
    pub(super) varies: bool,
    /// How many arrays are this node.
    pub(super) handles: AtomicUsize,
    inner: Mutex<Inner>,
}

/// What changes in a node. Nobody holds two of these locks at once, or one while computing.
pub(super) struct Inner {
    /// `None` only while the node is being dropped.
    state: Option<State>,
    pub(super) cost: Cost,
    pub(super) usage: Usage,
    /// Its views and gathers that are much smaller than it. A write copies those out, rather than all of it.
    pub(super) slices: WeakList<Node>,
    orphan: Option<Orphan>,
}

impl Inner {
    pub(super) fn state(&self) -> &State {
        self.state.as_ref().expect("a live node has a state")
    }
}

impl Node {
    /// A pending node. `shape` has been checked.
    pub(super) fn new(
        device: Device,
        dtype: DType,
        shape: Dims,
        pending: Pending,
        cost: Cost,
    ) -> Arc<Self> {
        let varies =
            matches!(pending.op, Op::Variable) || pending.nodes().any(|input| input.varies);
        Self::with_state(device, dtype, shape, varies, |_| (State::Pending(pending), cost))
    }

    pub(super) fn stored(
        device: Device,
        dtype: DType,
        shape: Dims,
        storage: Arc<Storage>,
    ) -> Arc<Self> {
        Self::with_state(device, dtype, shape, false, |len| {
            (State::Stored(storage), Cost::stored(len.saturating_mul(dtype.size())))
        })
    }

    /// `state` gets the number of elements.
    fn with_state(
        device: Device,
        dtype: DType,
        shape: Dims,
        varies: bool,
        state: impl FnOnce(usize) -> (State, Cost),
    ) -> Arc<Self> {
        let extents: Dims<usize> = shape.iter().map(|extent| extent.estimate()).collect();
        let len = extents.iter().fold(1, |len: usize, &extent| len.saturating_mul(extent));
        let ((state, cost), (usage, slices)) = (state(len), Default::default());
        let inner = Mutex::new(Inner { state: Some(state), cost, usage, slices, orphan: None });
        Arc::new(Self { device, dtype, shape, extents, len, varies, handles: 0.into(), inner })
    }

    /// The exact number of elements.
    pub(crate) fn count(&self) -> Dim {
        self.shape.iter().product()
    }

    pub(super) fn bytes(&self) -> usize {
        self.len.saturating_mul(self.dtype.size())
    }

    /// A buffer that would hold it.
    pub(super) fn allocate(&self) -> Result<Arc<Storage>> {
        Storage::allocate(self.device, self.dtype, self.count()).map(Arc::new)
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn state(&self) -> State {
        self.lock().state().clone()
    }

    pub(super) fn pending(&self) -> Option<Pending> {
        match self.lock().state() {
            State::Stored(_) => None,
            State::Pending(pending) => Some(pending.clone()),
        }
    }

    pub(super) fn is_stored(&self) -> bool {
        matches!(self.lock().state(), State::Stored(_))
    }

    /// Gives it its result, unless another thread was first, and lets go of its inputs.
    pub(super) fn set_stored(&self, storage: Arc<Storage>) {
        let mut inner = self.lock();
        if let State::Stored(_) = inner.state() {
            return;
        }
        inner.cost = Cost::stored(self.bytes());
        let old = inner.state.replace(State::Stored(storage));
        drop(inner);
        if self.handles.load(Ordering::Relaxed) == 0 {
            self.note_orphan();
        }
        release(old, self.len);
    }

    /// Records that no array is this node, so that only graphs keep its buffer alive.
    pub(super) fn note_orphan(&self) {
        if Orphan::counts(self.device, self.bytes()) {
            let mut inner = self.lock();
            if inner.orphan.is_none() && matches!(inner.state(), State::Stored(_)) {
                inner.orphan = Some(Orphan::new(self.device, self.bytes()));
            }
        }
    }

    fn take_state(&mut self) -> Option<State> {
        self.inner.get_mut().unwrap_or_else(PoisonError::into_inner).state.take()
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        release(self.take_state(), self.len);
    }
}

/// Drops the state of a node of `len` elements, and the nodes that only it held, with no recursion.
fn release(state: Option<State>, len: usize) {
    let Some(State::Pending(pending)) = state else { return };
    let mut doomed = SmallVec::<[_; 2]>::new();
    doomed.push((pending, len));
    while let Some((pending, len)) = doomed.pop() {
        if let Op::View(_) = pending.op {
            pending.input(0).lock().usage.viewed -= len as u128;
        }
        for input in pending.inputs {
            if let Input::Node(node) = input
                && let Some(mut node) = Arc::into_inner(node)
                && let Some(State::Pending(pending)) = node.take_state()
            {
                doomed.push((pending, node.len));
            }
        }
    }
}
