//! A file that is written beside its path, and takes the old one's place only once it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tempfile::TempPath;

use super::file::writing;
use crate::Result;

/// Has `fill` write a whole file.
pub(super) fn write(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<Output>) -> io::Result<()>,
) -> Result<()> {
    writing(path, || {
        let draft = Draft::create(path)?;
        let mut output = BufWriter::new(draft.output());
        fill(&mut output)?;
        output.flush()?;
        draft.commit()
    })
}

/// Dropped before [`commit`](Self::commit), it leaves nothing behind.
pub(super) struct Draft {
    output: Output,
    /// Where it is, and where it belongs. A pipe or a device cannot be replaced, only written to.
    rename: Option<(TempPath, PathBuf)>,
}

impl Draft {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        // A rename would get past a file's lack of write permission, so ask for that first.
        let old = match File::options().write(true).open(path) {
            Ok(file) if !file.metadata()?.is_file() => {
                return Ok(Self { output: Output::new(file), rename: None });
            }
            Ok(file) => Some(file.metadata()?.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // A link stays a link, and its target changes.
        let target = if old.is_some() { fs::canonicalize(path)? } else { past_links(path)? };
        let folder = target.parent().unwrap_or(&target);
        let (file, name) =
            tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?.into_parts();
        if let Some(permissions) = old {
            file.set_permissions(permissions)?;
        }
        Ok(Self { output: Output::new(file), rename: Some((name, target)) })
    }

    pub(super) fn output(&self) -> Output {
        self.output.clone()
    }

    pub(super) fn can_seek(&self) -> bool {
        self.rename.is_some()
    }

    /// Does all that may fail but the rename.
    pub(super) fn prepare(&self) -> io::Result<()> {
        self.output.check()?;
        if self.rename.as_ref().is_some_and(|(_, target)| target.exists()) {
            // Some file systems report a full disk no sooner than this.
            self.output.0.file.sync_data()?;
        }
        Ok(())
    }

    pub(super) fn commit(self) -> io::Result<()> {
        self.prepare()?;
        let Self { output, rename } = self;
        drop(output);
        rename.map_or(Ok(()), |(name, target)| name.persist(target).map_err(|it| it.error))
    }
}

/// Writes to a draft, with no buffer. One failure spoils the draft, even if whoever met it, such as
/// a buffer that is being dropped, could not pass it on.
#[derive(Clone)]
pub(super) struct Output(Arc<Watched>);

struct Watched {
    file: File,
    failure: OnceLock<String>,
}

impl Output {
    fn new(file: File) -> Self {
        Self(Arc::new(Watched { file, failure: OnceLock::new() }))
    }

    fn check(&self) -> io::Result<()> {
        let failure = self.0.failure.get();
        failure.map_or(Ok(()), |why| Err(io::Error::other(format!("a write has failed: {why}"))))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.check()?;
        let written = (&self.0.file).write_all(bytes).map(|()| bytes.len());
        written.inspect_err(|error| _ = self.0.failure.set(error.to_string()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.check()
    }
}

impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        (&self.0.file).seek(to)
    }
}

/// Where a path leads when no file is there yet.
fn past_links(path: &Path) -> io::Result<PathBuf> {
    /// More than any system follows.
    const MAX_LINKS: usize = 64;

    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = path.with_file_name(fs::read_link(&path)?);
    }
    Err(io::Error::other("it is a loop of links"))
}
