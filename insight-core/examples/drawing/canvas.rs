//! An RGB picture with rectangles, rings and smooth text.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::ops::Range;
use std::path::Path;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

pub(crate) type Colour = [u8; 3];

/// How a line of text looks.
#[derive(Clone, Copy)]
pub(crate) struct Font {
    pub size: RasterHeight,
    pub weight: FontWeight,
    pub colour: Colour,
}

impl Font {
    pub(crate) fn width(self, text: &str) -> usize {
        text.chars().count() * get_raster_width(self.weight, self.size)
    }

    /// Each pixel of some text, from its top left, with how much of it the ink covers.
    fn pixels(self, text: &str) -> impl Iterator<Item = (usize, usize, u8)> {
        let glyph = move |c| get_raster(c, self.weight, self.size);
        let glyphs = text.chars().filter_map(move |c| glyph(c).or_else(|| glyph('?')));
        glyphs.enumerate().flat_map(|(index, glyph)| {
            let left = index * glyph.width();
            glyph.rows().enumerate().flat_map(move |(y, row)| {
                row.iter().enumerate().map(move |(x, &ink)| (left + x, y, ink))
            })
        })
    }
}

pub(crate) struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub(crate) fn new(width: usize, height: usize, background: Colour) -> Self {
        Self { width, height, pixels: vec![background; width * height] }
    }

    /// Colours each pixel of a rectangle by its place within it.
    pub(crate) fn paint(
        &mut self,
        xs: Range<usize>,
        ys: Range<usize>,
        colour: impl Fn(usize, usize) -> Colour,
    ) {
        for y in ys.clone() {
            for x in xs.clone() {
                self.blend(x, y, colour(x - xs.start, y - ys.start), u8::MAX);
            }
        }
    }

    /// A smooth circle, two pixels thick.
    #[allow(dead_code, reason = "not every demo marks its picture")]
    pub(crate) fn ring(&mut self, x: usize, y: usize, radius: usize, colour: Colour) {
        let around = |centre: usize| centre.saturating_sub(radius + 1)..=centre + radius + 1;
        for (px, py) in around(x).flat_map(|px| around(y).map(move |py| (px, py))) {
            let off = (px.abs_diff(x) as f32).hypot(py.abs_diff(y) as f32) - radius as f32;
            self.blend(px, py, colour, ((1.5 - off.abs()) * 255.0) as u8);
        }
    }

    /// Writes from a top left corner.
    pub(crate) fn text(&mut self, left: usize, top: usize, font: Font, text: &str) {
        font.pixels(text).for_each(|(x, y, ink)| self.blend(left + x, top + y, font.colour, ink));
    }

    /// Writes upwards, centred on a height.
    pub(crate) fn text_upwards(&mut self, left: usize, middle: usize, font: Font, text: &str) {
        let bottom = middle + font.width(text) / 2;
        font.pixels(text)
            .for_each(|(x, y, ink)| self.blend(left + y, bottom - x, font.colour, ink));
    }

    fn blend(&mut self, x: usize, y: usize, colour: Colour, ink: u8) {
        if x < self.width && y < self.height {
            let share = f32::from(ink) / 255.0;
            for (old, new) in self.pixels[y * self.width + x].iter_mut().zip(colour) {
                *old = (f32::from(*old) * (1.0 - share) + f32::from(new) * share).round() as u8;
            }
        }
    }

    pub(crate) fn save(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let file = BufWriter::new(File::create(path)?);
        let mut encoder = png::Encoder::new(file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}
