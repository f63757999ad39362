//! The filter: what it holds, what it takes, and its two steps.

use super::options::KalmanPart::{self, B, F, H, P, Q, R, X};
use super::options::{KalmanOptions, KalmanPredict, KalmanUpdate};
use super::roots::{Given, covariance, joined, narrowed, product, root_of};
use crate::error::bail;
use crate::signal::table::brought;
use crate::{Array, DType, Device, Result, add, identity, multiply, s, subtract, where_, zeros};

/// A linear Kalman filter for each of many tracks, which move as `x = F x + B u + noise` and are
/// measured as `z = H x + noise`.
///
/// Each matrix is given as `(rows, columns)` for all tracks, or as `(points, rows, columns)`. A
/// column may leave out its last axis, and a covariance may be one number, times the identity.
/// Covariances are kept as square roots, so they stay positive even in single precision. A call
/// that fails changes nothing.
///
/// ```
/// use insight_core::signal::{KalmanFilter, KalmanOptions, KalmanPart};
/// use insight_core as ins;
///
/// let mut filter = KalmanFilter::new(1, 1, KalmanOptions::default().points(2))?;
/// filter.set(KalmanPart::H, &ins::asarray([[1.0]])?)?;
/// filter.update(&ins::asarray([4.0, -6.0])?, Default::default())?;
/// assert_eq!(filter.get(KalmanPart::X)?.to_vec::<f32>()?, [2.0, -3.0]);
/// # Ok::<(), ins::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KalmanFilter {
    dim_x: usize,
    dim_z: usize,
    dim_u: usize,
    points: usize,
    dtype: DType,
    device: Device,
    /// By [`KalmanPart`], in the layout of `roots`, and with a root for each covariance.
    parts: Vec<Array>,
}

impl KalmanFilter {
    /// A filter with `dim_x` variables in a state, and `dim_z` in a measurement.
    pub fn new(dim_x: usize, dim_z: usize, options: KalmanOptions) -> Result<Self> {
        let KalmanOptions { dim_u, points, dtype, device } = options;
        if dim_x == 0 || dim_z == 0 {
            bail!(Value, "KalmanFilter: `dim_x` ({dim_x}) and `dim_z` ({dim_z}) must be positive");
        }
        if !dtype.is_float() {
            bail!(DType, "KalmanFilter: `dtype` must be float32 or float64, not {dtype}");
        }
        let device = device.map_or_else(Device::current, Ok)?;
        let filter = Self { dim_x, dim_z, dim_u, points, dtype, device, parts: Vec::new() };
        let initial = |part| match (part, filter.sides(part)) {
            (X | B | H, [rows, columns]) => zeros([rows, columns, 1], dtype)?.eval(),
            (_, [n, _]) => identity(n, dtype)?.expand_dims(2)?.eval(),
        };
        let parts =
            device.scope(|| KalmanPart::ALL.into_iter().map(initial).collect::<Result<_>>());
        Ok(Self { parts: parts?, ..filter })
    }

    /// One of its matrices, as `(points, rows, columns)`.
    pub fn get(&self, part: KalmanPart) -> Result<Array> {
        let (held, [rows, columns]) = (self.held(part), self.sides(part));
        let matrix = if part.is_covariance() { &covariance(held)? } else { held };
        matrix.moveaxis(2, 0)?.broadcast_to([self.points, rows, columns])
    }

    /// Replaces one of its matrices. A covariance must be symmetric and positive semi-definite.
    pub fn set(&mut self, part: KalmanPart, value: &Array) -> Result<()> {
        self.parts[part as usize] = self.taken(part, value)?;
        Ok(())
    }

    /// Moves every track on by a step: `x = F x + B u` and `P = F P Fᵀ + Q`.
    pub fn predict(&mut self, options: KalmanPredict) -> Result<()> {
        let KalmanPredict { u, b, f, q } = options;
        let (f, noise) = (self.chosen(F, f)?, self.chosen(Q, q)?);
        let mut x = product(&f, self.held(X))?;
        if let Some(u) = u {
            x = add(x, product(&self.chosen(B, b)?, &self.matrix("u", &u, [self.dim_u, 1])?)?)?;
        } else if b.is_some() {
            bail!(Value, "KalmanFilter: `B` is given, but no `u` for it to act on");
        }
        self.settle(&x, &joined(&product(&f, self.held(P))?, &noise, 1)?)
    }

    /// Takes in a measurement `z` of each track, which is a column of `dim_z`.
    pub fn update(&mut self, z: &Array, options: KalmanUpdate) -> Result<()> {
        let KalmanUpdate { r, h, mask } = options;
        let (noise, mut h) = (self.chosen(R, r)?, self.chosen(H, h)?);
        let mut z = self.matrix("z", z, [self.dim_z, 1])?;
        if let Some(mask) = mask {
            if (mask.dtype(), mask.shape()) != (DType::Bool, &[self.points]) {
                let (points, dtype, shape) = (self.points, mask.dtype(), mask.shape());
                bail!(Shape, "KalmanFilter: `mask` must be {points} bools, not {dtype} {shape:?}");
            }
            let mask = mask.to(self.device)?;
            (h, z) = (where_(&mask, h, 0)?, where_(&mask, z, 0)?);
        }
        // The measurement and the state are one Gaussian, which learns the first a row at a time.
        let (x, root) = (self.held(X), self.held(P));
        let apart = self.device.scope(|| zeros([self.dim_x, self.dim_z, 1], self.dtype))?;
        let measured = joined(&noise, &product(&h, root)?, 1)?;
        let mut root = joined(&measured, &joined(&apart, root, 1)?, 0)?.eval()?;
        let mut mean = joined(&subtract(product(&h, x)?, z)?, x, 0)?.eval()?;
        for _ in 0..self.dim_z {
            let given = Given::first_of(&root)?;
            let excess = multiply(&given.gain, mean.slice(s![..1])?)?;
            (mean, root) = (subtract(mean.slice(s![1..])?, excess)?.eval()?, given.rest);
        }
        self.settle(&mean, &root)
    }

    /// Takes up a new estimate, once all of it has been computed.
    fn settle(&mut self, x: &Array, root: &Array) -> Result<()> {
        (self.parts[X as usize], self.parts[P as usize]) = (x.eval()?, narrowed(root)?);
        Ok(())
    }

    fn held(&self, part: KalmanPart) -> &Array {
        &self.parts[part as usize]
    }

    fn sides(&self, part: KalmanPart) -> [usize; 2] {
        match part {
            X => [self.dim_x, 1],
            P | F | Q => [self.dim_x; 2],
            B => [self.dim_x, self.dim_u],
            H => [self.dim_z, self.dim_x],
            R => [self.dim_z; 2],
        }
    }

    /// A part as one call gives it, or else as it is held.
    fn chosen(&self, part: KalmanPart, given: Option<Array>) -> Result<Array> {
        given.map_or_else(|| Ok(self.held(part).clone()), |value| self.taken(part, &value))
    }

    /// A part in the form in which it is held.
    fn taken(&self, part: KalmanPart, value: &Array) -> Result<Array> {
        let (name, sides) = (part.name(), self.sides(part));
        if !part.is_covariance() {
            return self.matrix(name, value, sides);
        }
        let matrix = if value.ndim() == 0 {
            let unit = self.device.scope(|| identity(sides[0], self.dtype))?;
            multiply(unit.expand_dims(2)?, self.matrix(name, value, [1, 1])?)?
        } else {
            self.matrix(name, value, sides)?
        };
        let Some(root) = root_of(&matrix)? else {
            bail!(LinAlg, "KalmanFilter: `{name}` is not symmetric and positive semi-definite");
        };
        Ok(root)
    }

    /// One matrix, or one for each track, with the filter's dtype, device and layout.
    fn matrix(&self, name: &str, value: &Array, [rows, columns]: [usize; 2]) -> Result<Array> {
        if value.dtype().is_complex() {
            bail!(DType, "KalmanFilter: `{name}` must be real, not {}", value.dtype());
        }
        let (points, sides) = (self.points, [rows, columns]);
        // Last axes of length one may be left out.
        let is_one = |shape: &[usize]| {
            sides.starts_with(shape) && sides[shape.len()..].iter().all(|&side| side == 1)
        };
        let tracks = match value.shape() {
            shape if is_one(shape) => 1,
            [tracks, each @ ..] if [1, points].contains(tracks) && is_one(each) => *tracks,
            shape => bail!(
                Shape,
                "KalmanFilter: `{name}` must have the shape {sides:?} or {:?}, not {shape:?}",
                [points, rows, columns]
            ),
        };
        let value = brought(value, self.dtype, self.device)?;
        value.reshape([tracks, rows, columns])?.moveaxis(0, 2)?.eval()
    }
}
