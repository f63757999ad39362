//! A linear Kalman filter for many tracks at once.

mod filter;
mod options;
mod roots;

pub use filter::KalmanFilter;
pub use options::{KalmanOptions, KalmanPart, KalmanPredict, KalmanUpdate};
