//! The numbers that files hold, and their conversion to and from floats with full scale at ±1.

use crate::io::file::Endian;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::io) enum Number {
    U8,
    I8,
    U16,
    I16,
    I24,
    U32,
    I32,
    I64,
    F32,
    F64,
    MuLaw,
    ALaw,
}

use Number::*;

impl Number {
    /// In bytes.
    pub(in crate::io) fn width(self) -> usize {
        match self {
            U8 | I8 | MuLaw | ALaw => 1,
            U16 | I16 => 2,
            I24 => 3,
            U32 | I32 | F32 => 4,
            I64 | F64 => 8,
        }
    }

    pub(in crate::io) fn is_float(self) -> bool {
        matches!(self, F32 | F64)
    }

    /// Whether `f32` would lose something.
    pub(super) fn needs_double(self) -> bool {
        matches!(self, U32 | I32 | I64 | F64)
    }

    /// The bytes of the floats that some stored numbers stand for. It may reorder `stored`.
    pub(super) fn decode<'a>(
        self,
        endian: Endian,
        stored: &'a mut [u8],
        floats: &'a mut Vec<u8>,
    ) -> &'a [u8] {
        if endian != if self.is_float() { Endian::NATIVE } else { Endian::Little } {
            self.reverse(stored);
        }
        // At the top of a word, integers of every width have one full scale.
        let single = |word| (i32::from_le_bytes(word) as f32 / -(i32::MIN as f32)).to_ne_bytes();
        let double =
            |word| (f64::from(i32::from_le_bytes(word)) / -f64::from(i32::MIN)).to_ne_bytes();
        match self {
            F32 | F64 => return stored,
            U8 => map(stored, floats, |[a]| single([0, 0, 0, a ^ 0x80])),
            I8 => map(stored, floats, |[a]| single([0, 0, 0, a])),
            U16 => map(stored, floats, |[a, b]| single([0, 0, a, b ^ 0x80])),
            I16 => map(stored, floats, |two| {
                (f32::from(i16::from_le_bytes(two)) / 32768.0).to_ne_bytes()
            }),
            I24 => map(stored, floats, |[a, b, c]| single([0, a, b, c])),
            U32 => map(stored, floats, |[a, b, c, d]| double([a, b, c, d ^ 0x80])),
            I32 => map(stored, floats, double),
            I64 => map(stored, floats, |eight| {
                (i64::from_le_bytes(eight) as f64 / -(i64::MIN as f64)).to_ne_bytes()
            }),
            MuLaw => map(stored, floats, |[code]| mu_law(code).to_ne_bytes()),
            ALaw => map(stored, floats, |[code]| a_law(code).to_ne_bytes()),
        }
        floats
    }

    /// Replaces `stored` with the numbers nearest to some values.
    pub(super) fn encode(self, endian: Endian, values: &[f64], stored: &mut Vec<u8>) {
        let values = bytemuck::cast_slice(values);
        let bits = 8 * self.width() as u32;
        let zero = if matches!(self, U8 | U16 | U32) { 1 << (bits - 1) } else { 0 };
        let step = |x| quantise(f64::from_ne_bytes(x), bits) ^ zero;
        match self {
            F32 => map(values, stored, |x| (f64::from_ne_bytes(x) as f32).to_le_bytes()),
            F64 => map(values, stored, |x| f64::from_ne_bytes(x).to_le_bytes()),
            U8 | I8 => map(values, stored, |x| [step(x) as u8]),
            U16 | I16 => map(values, stored, |x| (step(x) as u16).to_le_bytes()),
            I24 => map(values, stored, |x| {
                let [low @ .., _] = step(x).to_le_bytes();
                low
            }),
            U32 | I32 => map(values, stored, |x| step(x).to_le_bytes()),
            I64 | MuLaw | ALaw => unreachable!("no writer offers {self:?}"),
        }
        if endian == Endian::Big {
            self.reverse(stored);
        }
    }

    /// Turns each number's bytes round.
    fn reverse(self, bytes: &mut [u8]) {
        fn each<const WIDTH: usize>(bytes: &mut [u8]) {
            bytes.as_chunks_mut::<WIDTH>().0.iter_mut().for_each(|number| number.reverse());
        }
        match self.width() {
            2 => each::<2>(bytes),
            3 => each::<3>(bytes),
            4 => each::<4>(bytes),
            8 => each::<8>(bytes),
            _ => {}
        }
    }
}

fn map<const FROM: usize, const TO: usize>(
    from: &[u8],
    to: &mut Vec<u8>,
    convert: impl Fn([u8; FROM]) -> [u8; TO],
) {
    let from = from.as_chunks().0;
    to.resize(from.len() * TO, 0);
    for (to, &from) in to.as_chunks_mut().0.iter_mut().zip(from) {
        *to = convert(from);
    }
}

/// The nearest signed integer of up to 32 bits, with ties to even, or else the nearer end.
#[inline]
pub(in crate::io) fn quantise(value: f64, bits: u32) -> i32 {
    /// Added to a number, it leaves that rounded in the low bits. Not every processor has an
    /// instruction for rounding, and a call for each sample costs more than all the rest.
    const ROUNDER: f64 = (3u64 << 51) as f64;

    let scale = f64::from(1u32 << (bits - 1));
    ((value * scale).clamp(-scale, scale - 1.0) + ROUNDER).to_bits() as i32
}

/// G.711 codes are tiny floats: a sign, three bits of exponent and four of mantissa.
fn g711_fields(code: u8) -> (bool, u8, i16) {
    (code >= 0x80, code >> 4 & 7, i16::from(code & 15))
}

fn mu_law(code: u8) -> f32 {
    let (negative, exponent, mantissa) = g711_fields(!code);
    let size = ((2 * mantissa + 33) << exponent) - 33;
    f32::from(if negative { -size } else { size }) / 8192.0
}

fn a_law(code: u8) -> f32 {
    let (positive, exponent, mantissa) = g711_fields(code ^ 0x55);
    let size = if exponent == 0 { 2 * mantissa + 1 } else { (2 * mantissa + 33) << (exponent - 1) };
    f32::from(if positive { size } else { -size }) / 4096.0
}
