//! Tables of numbers in text.

use insight_core::io::{self, Column, CsvReadOptions, CsvReader, CsvWriteOptions, CsvWriter};

use super::*;
use crate::convert::{FromValue, Typed};
use crate::{Kind, Value};

record! {
    /// The numbers of a CSV file, and the names of their columns if it gives them.
    Table { values: Array, names: Vec<String> }
}

type Reader = Reading<CsvReader>;
type Writer = Writing<CsvWriter>;

class! {
    /// Gives what `read_csv` does, a block at a time.
    CsvReader = Reader
}

class! {
    /// Does what `write_csv` does, a block at a time. The file appears at `close`.
    CsvWriter = Writer
}

impl Typed for char {
    const KIND: Kind = Kind::Text;
}

impl FromValue for char {
    fn from_value(value: Value) -> Result<Self> {
        let text = String::from_value(value)?;
        text.parse().or_else(|_| refuse(format!("must be one character, not {text:?}")))
    }
}

type Columns = Option<Many<Either<String, Position>>>;

fn chosen(columns: Columns) -> Option<Vec<Column>> {
    let column = |column| match column {
        Either::First(name) => Column::Name(name),
        Either::Second(Position(at)) => Column::Position(at),
    };
    columns.map(|Many(columns)| columns.into_iter().map(column).collect())
}

functions! {
    /// Reads a table of numbers, of shape `(rows, columns)`, and the names in its header.
    ///
    /// It finds the delimiter, the decimal mark, a title and the header by itself. Where a file
    /// could be read in two ways, the error names the line and the option that settles it. An empty
    /// cell is NaN. `columns` are names or positions, and the others may hold any text.
    fn read_csv(
        path: PathBuf,
        *, delimiter: Option<char>, decimal: Option<char>, header: Option<bool>, skip_rows: u64 = 0,
        max_rows: Option<usize>, columns: Columns, encoding: Option<String>, dtype: Option<DType>,
        device: Option<Device>,
    ) -> Table {
        let (options, columns) = (CsvReadOptions::default().skip_rows(skip_rows), chosen(columns));
        let options =
            with_given!(options, delimiter, decimal, header, max_rows, columns, encoding, dtype);
        let io::Table { values, names, .. } = onto(device, || io::read_csv(path, options))?;
        Ok(Table { values, names })
    }

    /// Writes real numbers of shape `(rows, columns)`, or `(rows,)` as one column.
    ///
    /// Each has the fewest digits that give it back exactly. The `delimiter` is by default a comma,
    /// or a semicolon if `decimal` is a comma.
    fn write_csv(
        path: PathBuf, values: Array, names: Option<Vec<String>>,
        *, delimiter: Option<char>, decimal: Option<char>,
    ) -> () {
        let options = with_given!(CsvWriteOptions::default(), names, delimiter, decimal);
        io::write_csv(path, &values, options)
    }

    /// Looks at a file's first lines. A `block` is how many rows `read` gives by default.
    fn new(
        path: PathBuf,
        *, delimiter: Option<char>, decimal: Option<char>, header: Option<bool>, skip_rows: u64 = 0,
        max_rows: Option<usize>, columns: Columns, encoding: Option<String>, dtype: Option<DType>,
        block: usize = 65536, device: Option<Device>,
    ) -> Object<Reader> {
        let (options, columns) = (CsvReadOptions::default().skip_rows(skip_rows), chosen(columns));
        let options =
            with_given!(options, delimiter, decimal, header, max_rows, columns, encoding, dtype);
        Reading::open(path, block, device, |path| CsvReader::open(path, options))
    }

    /// One for each column, or none if the file has no header.
    fn names(this: Object<Reader>) -> Vec<String> { Ok(this.lock().get()?.names().to_vec()) }

    /// The next rows: fewer at the end, and then nothing.
    fn read(this: Object<Reader>, rows: Option<usize>) -> Option<Array> {
        this.lock().read(rows, CsvReader::read)
    }

    /// Lets go of the file.
    fn close(this: Object<Reader>) -> () { this.lock().close() }

    /// Starts a file. The names, or else the first block, say how many columns it has.
    fn new(
        path: PathBuf, names: Option<Vec<String>>, *, delimiter: Option<char>, decimal: Option<char>,
    ) -> Object<Writer> {
        let options = with_given!(CsvWriteOptions::default(), names, delimiter, decimal);
        Writing::create(path, |path| CsvWriter::create(path, options))
    }

    /// Adds some rows. If they are refused, none is added.
    fn write(this: Object<Writer>, values: Array) -> () { this.lock().get()?.write(&values) }

    /// Puts the file in place.
    fn close(this: Object<Writer>) -> () { this.lock().close(CsvWriter::close) }

    /// Gives up, and leaves the old file as it was.
    fn discard(this: Object<Writer>) -> () { this.lock().discard() }
}
