//! Draws a map of levels with its title, axes, marks and colour bar.

use std::ops::Range;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight};

use crate::canvas::{Canvas, Colour, Font};

const PAPER: Colour = [255, 255, 255];
const INK: Colour = [40, 42, 54];
const TITLE: Font = Font { size: RasterHeight::Size24, weight: FontWeight::Bold, colour: INK };
const LABEL: Font = Font { size: RasterHeight::Size20, weight: FontWeight::Regular, colour: INK };
const SMALL: Font = Font { size: RasterHeight::Size16, colour: [85, 88, 100], ..LABEL };

const XS: Range<usize> = 110..1090;
const YS: Range<usize> = 90..630;
const BAR: Range<usize> = 1116..1138;
const TICK: usize = 6;

const MARK: Colour = [0, 255, 255];
const MARK_RADIUS: usize = 17;

/// Levels on an even grid.
pub(crate) struct Plot<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
    /// What the horizontal axis is, and its values at the first and last columns.
    pub across: (&'a str, Range<f64>),
    /// The same for the vertical one, from the bottom.
    pub up: (&'a str, Range<f64>),
    /// What the levels are, and how far below their peak the colours reach.
    pub depth: (&'a str, f64),
    /// Row by row, from the bottom.
    pub decibels: &'a [f64],
    pub columns: usize,
    /// Places to ring, by their values across and up, each with a label.
    pub marks: &'a [([f64; 2], String)],
}

impl Plot<'_> {
    pub(crate) fn draw(&self) -> Canvas {
        let Self { across: (x_name, xs), up: (y_name, ys), depth: (name, depth), .. } = self;
        let mut canvas = Canvas::new(1250, 710, PAPER);
        canvas.text(XS.start, 24, TITLE, self.title);
        canvas.text(XS.start, 58, SMALL, self.subtitle);

        let peak = self.decibels.iter().copied().filter(|level| level.is_finite()).reduce(f64::max);
        let top = peak.unwrap_or(0.0).ceil();
        let height = |y| 1.0 - y as f64 / (YS.len() - 1) as f64;
        canvas.paint(XS, YS, |x, y| {
            colour(1.0 + (self.level(x as f64 / (XS.len() - 1) as f64, height(y)) - top) / depth)
        });
        canvas.paint(BAR, YS, |_, y| colour(height(y)));

        for (x, label) in ticks(xs, XS.len()) {
            let x = XS.start + x;
            canvas.paint(x..x + 1, YS.end..YS.end + TICK, |_, _| INK);
            canvas.text(x - SMALL.width(&label) / 2, YS.end + TICK + 4, SMALL, &label);
        }
        for (y, label) in ticks(ys, YS.len()) {
            let y = YS.end - 1 - y;
            canvas.paint(XS.start - TICK..XS.start, y..y + 1, |_, _| INK);
            canvas.text(XS.start - TICK - 6 - SMALL.width(&label), y - 8, SMALL, &label);
        }
        for (y, label) in ticks(&(top - depth..top), YS.len()) {
            let y = YS.end - 1 - y;
            canvas.paint(BAR.end..BAR.end + TICK, y..y + 1, |_, _| INK);
            canvas.text(BAR.end + TICK + 6, y - 8, SMALL, &label);
        }

        for ([x, y], label) in self.marks {
            let x = XS.start + distance(*x, xs, XS.len());
            let y = YS.end - 1 - distance(*y, ys, YS.len());
            canvas.ring(x, y, MARK_RADIUS, MARK);
            canvas.text(x + MARK_RADIUS + 8, y - 8, Font { colour: PAPER, ..SMALL }, label);
        }

        let (centre, middle) = (XS.start.midpoint(XS.end), YS.start.midpoint(YS.end));
        canvas.text(centre - LABEL.width(x_name) / 2, YS.end + 40, LABEL, x_name);
        canvas.text_upwards(22, middle, LABEL, y_name);
        canvas.text_upwards(BAR.end + 62, middle, LABEL, name);
        canvas
    }

    /// The level at fractions of the way across and up, between its four nearest cells.
    fn level(&self, across: f64, up: f64) -> f64 {
        let between = |fraction: f64, count: usize, value: &dyn Fn(usize) -> f64| {
            let at = fraction * (count - 1) as f64;
            value(at.floor() as usize) * (1.0 - at.fract()) + value(at.ceil() as usize) * at.fract()
        };
        between(up, self.decibels.len() / self.columns, &|row| {
            between(across, self.columns, &|column| self.decibels[row * self.columns + column])
        })
    }
}

fn colour(fraction: f64) -> Colour {
    colorous::MAGMA.eval_continuous(fraction.clamp(0.0, 1.0)).as_array()
}

/// How far a value is along an axis of so many pixels.
fn distance(value: f64, range: &Range<f64>, pixels: usize) -> usize {
    ((value - range.start) / (range.end - range.start) * (pixels - 1) as f64).round() as usize
}

/// Round values in a range, each with its distance along an axis of so many pixels.
fn ticks(range: &Range<f64>, pixels: usize) -> Vec<(usize, String)> {
    let span = range.end - range.start;
    if span <= 0.0 {
        return vec![(pixels / 2, range.start.to_string())];
    }
    let least = span / 10.0;
    let decade = 10f64.powf(least.log10().floor());
    let step = decade * [1.0, 2.0, 5.0].into_iter().find(|m| m * decade >= least).unwrap_or(10.0);
    let decimals = (-step.log10()).ceil() as usize;
    let multiples = (range.start / step).ceil() as i64..=(range.end / step).floor() as i64;
    let tick = |value: f64| (distance(value, range, pixels), format!("{value:.decimals$}"));
    multiples.map(|multiple| tick(multiple as f64 * step)).collect()
}
