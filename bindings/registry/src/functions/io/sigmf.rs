//! SigMF recordings.

use insight_core::io::{
    self, Datatype, SigmfFields, SigmfMetadata, SigmfReadOptions, SigmfReader, SigmfWriteOptions,
    SigmfWriter,
};
use serde_json::Value as Json;

use super::*;

/// SigMF's fields under their own names. No kind nests without end, so a list or an object is given
/// and taken as its JSON text.
type Section = Named<Option<Either<Scalar, String>>>;

record! {
    /// A SigMF recording. `fields` are its `global` object, and `frequency` is its first capture's.
    Sigmf {
        samples: Array,
        rate: Option<f64>,
        frequency: Option<f64>,
        fields: Section,
        captures: Vec<Section>,
        annotations: Vec<Section>,
    }
}

type Reader = Reading<SigmfReader>;
type Writer = Writing<SigmfWriter>;

class! {
    /// Gives what `read_sigmf` does, a block at a time.
    SigmfReader = Reader
}

class! {
    /// Does what `write_sigmf` does, a block at a time. The files appear at `close`.
    SigmfWriter = Writer
}

fn section(fields: &SigmfFields) -> Section {
    let plain = |value: &Json| match value {
        Json::Null => None,
        Json::Bool(truth) => Some(Either::First(Scalar::Bool(*truth))),
        Json::Number(number) => number
            .as_i128()
            .map(Scalar::Int)
            .or(number.as_f64().map(Scalar::Float))
            .map(Either::First),
        Json::String(text) => Some(Either::Second(text.clone())),
        nested => Some(Either::Second(nested.to_string())),
    };
    Named(fields.iter().map(|(name, value)| (name.clone(), plain(value))).collect())
}

fn sections(list: &[SigmfFields]) -> Vec<Section> {
    list.iter().map(section).collect()
}

fn json(Named(fields): Section) -> Result<SigmfFields> {
    let field = |(name, value): (String, _)| {
        let json = match value {
            None => Some(Json::Null),
            Some(Either::First(Scalar::Bool(truth))) => Some(truth.into()),
            Some(Either::First(Scalar::Int(n))) => {
                serde_json::Number::from_i128(n).map(Json::Number)
            }
            Some(Either::First(Scalar::Float(x))) => {
                serde_json::Number::from_f64(x).map(Json::Number)
            }
            Some(Either::First(_)) => None,
            Some(Either::Second(text)) => Some(nested(&name, text)),
        };
        let Some(json) = json else {
            return refuse(format!("JSON cannot hold the number for {name:?}"));
        };
        Ok((name, json))
    };
    fields.into_iter().map(field).collect()
}

/// The list or the object that a text spells, where the field may hold one, and otherwise the text.
fn nested(name: &str, text: String) -> Json {
    let may_nest =
        !name.starts_with("core:") || ["core:extensions", "core:geolocation"].contains(&name);
    let parsed = text.parse().ok().filter(|json: &Json| json.is_array() || json.is_object());
    parsed.filter(|_| may_nest).unwrap_or(Json::String(text))
}

fn reading(verify: bool, name: Option<String>) -> SigmfReadOptions {
    with_given!(SigmfReadOptions::default().verify(verify), name)
}

fn described(
    fields: Option<Section>,
    captures: Option<Vec<Section>>,
    annotations: Option<Vec<Section>>,
) -> Result<SigmfWriteOptions> {
    let list =
        |list: Option<Vec<Section>>| list.into_iter().flatten().map(json).collect::<Result<_>>();
    let mut metadata = SigmfMetadata::default();
    metadata.global = fields.map(json).transpose()?.unwrap_or_default();
    (metadata.captures, metadata.annotations) = (list(captures)?, list(annotations)?);
    Ok(SigmfWriteOptions::default().metadata(metadata))
}

functions! {
    /// Reads a SigMF recording: by either of its files, what their names share, or a `.sigmf` archive.
    ///
    /// The samples are those of `read_iq`. Fields have SigMF's names, such as `core:label`, and one
    /// that is a list or an object is given as JSON text. `verify` checks the checksum, if there is
    /// one. `name` chooses among the recordings of an archive.
    fn read_sigmf(
        path: PathBuf, *, verify: bool = true, name: Option<String>, device: Option<Device>,
    ) -> Sigmf {
        let io::Sigmf { samples, metadata, .. } =
            onto(device, || io::read_sigmf(path, reading(verify, name)))?;
        Ok(Sigmf {
            samples,
            rate: metadata.rate(),
            frequency: metadata.frequency(),
            fields: section(&metadata.global),
            captures: sections(&metadata.captures),
            annotations: sections(&metadata.annotations),
        })
    }

    /// Writes samples with their metadata and checksum: to an archive if the path ends in `.sigmf`,
    /// and otherwise to a pair of files.
    ///
    /// It takes what `read_sigmf` gives, in that order. The `datatype` is by default the samples' own.
    fn write_sigmf(
        path: PathBuf, samples: Array, rate: Option<f64>, frequency: Option<f64>,
        fields: Option<Section>, captures: Option<Vec<Section>>, annotations: Option<Vec<Section>>,
        *, datatype: Option<Datatype>,
    ) -> () {
        let options = described(fields, captures, annotations)?;
        io::write_sigmf(path, &samples, with_given!(options, rate, frequency, datatype))
    }

    /// Opens a recording. A `block` is how many frames `read` gives by default.
    fn new(
        path: PathBuf,
        *, verify: bool = true, name: Option<String>, block: usize = 65536, device: Option<Device>,
    ) -> Object<Reader> {
        Reading::open(path, block, device, |path| SigmfReader::open(path, reading(verify, name)))
    }

    /// Frames per second, if the recording says.
    fn rate(this: Object<Reader>) -> Option<f64> { Ok(this.lock().get()?.rate()) }

    /// The first capture's centre frequency in Hz, if the recording says.
    fn frequency(this: Object<Reader>) -> Option<f64> {
        Ok(this.lock().get()?.metadata().frequency())
    }

    /// Its `global` object.
    fn fields(this: Object<Reader>) -> Section { Ok(section(&this.lock().get()?.metadata().global)) }

    /// What holds from each `core:sample_start` to the next.
    fn captures(this: Object<Reader>) -> Vec<Section> {
        Ok(sections(&this.lock().get()?.metadata().captures))
    }

    /// What was seen at each `core:sample_start`.
    fn annotations(this: Object<Reader>) -> Vec<Section> {
        Ok(sections(&this.lock().get()?.metadata().annotations))
    }

    /// How many samples make a frame.
    fn channels(this: Object<Reader>) -> usize { Ok(this.lock().get()?.channels()) }

    /// How many frames there are.
    fn frames(this: Object<Reader>) -> Option<u64> { Ok(this.lock().get()?.frames()) }

    /// The frame that comes next.
    fn position(this: Object<Reader>) -> Position {
        Ok(Position(this.lock().get()?.position() as isize))
    }

    /// Makes a frame the next. A negative one counts from the end.
    fn seek(this: Object<Reader>, frame: Position) -> () {
        this.lock().seek(frame, SigmfReader::frames, SigmfReader::seek)
    }

    /// The next frames: fewer at the end, and then nothing.
    fn read(this: Object<Reader>, frames: Option<usize>) -> Option<Array> {
        this.lock().read(frames, SigmfReader::read)
    }

    /// Lets go of the file.
    fn close(this: Object<Reader>) -> () { this.lock().close() }

    /// Starts a recording.
    fn new(
        path: PathBuf, rate: Option<f64>, frequency: Option<f64>,
        fields: Option<Section>, captures: Option<Vec<Section>>, annotations: Option<Vec<Section>>,
        *, datatype: Datatype = "cf32_le", channels: usize = 1,
    ) -> Object<Writer> {
        let options = described(fields, captures, annotations)?.datatype(datatype);
        let options = with_given!(options, rate, frequency);
        Writing::create(path, |path| SigmfWriter::create(path, channels, options))
    }

    /// Adds some frames. If they are refused, none is added.
    fn write(this: Object<Writer>, samples: Array) -> () { this.lock().get()?.write(&samples) }

    /// Adds a capture, as when the receiver is tuned anew. It needs a `core:sample_start`.
    fn capture(this: Object<Writer>, fields: Section) -> () { this.lock().get()?.capture(json(fields)?) }

    /// Adds an annotation. It needs a `core:sample_start`.
    fn annotate(this: Object<Writer>, fields: Section) -> () {
        this.lock().get()?.annotate(json(fields)?)
    }

    /// Finishes the files, and puts them in place.
    fn close(this: Object<Writer>) -> () { this.lock().close(SigmfWriter::close) }

    /// Gives up, and leaves the old files as they were.
    fn discard(this: Object<Writer>) -> () { this.lock().discard() }
}
