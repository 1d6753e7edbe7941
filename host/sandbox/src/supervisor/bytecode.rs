//! One owner's compiled imports on disk. Only the host reads and writes them, and no worker can reach their folder.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use nocturn_support::digest::digest;

use super::cache::Cache;
use crate::Guest;

pub(super) struct Bytecode(PathBuf);

/// Where the result for one input is kept, after its checksum.
pub(super) struct BytecodeFile(PathBuf);

impl Bytecode {
    /// Owners share nothing, so none can tell from the time of an import what another has imported.
    pub(super) fn open(cache: &Cache, Guest { module, owner, .. }: &Guest) -> io::Result<Self> {
        let entry = cache.named(&digest(&[module.digest.as_bytes(), b"imports", owner.as_bytes()]));
        let folder = entry.folder().join("imports");
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        entry.touch()?;
        Ok(Self(folder))
    }

    pub(super) fn file_for(&self, input: &[u8]) -> BytecodeFile {
        BytecodeFile(self.0.join(digest(&[input])))
    }
}

impl BytecodeFile {
    /// `None` if it is missing or damaged.
    pub(super) fn read(&self) -> Option<Vec<u8>> {
        let mut output = fs::read(&self.0).ok()?;
        let checksum = output.split_off(output.len().checked_sub(size_of::<u32>())?);
        (!output.is_empty() && checksum == crc32fast::hash(&output).to_le_bytes()).then_some(output)
    }

    /// Two hosts can only write the same bytes, and a write that is cut short fails the checksum.
    pub(super) fn write(&self, output: &[u8]) -> io::Result<()> {
        fs::write(&self.0, [output, &crc32fast::hash(output).to_le_bytes()].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_owner_gets_a_result_and_only_while_it_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().to_owned());
        let guest = |owner: &str| {
            Guest::new(
                String::new(),
                owner.into(),
                crate::Interpreter::QuickJs.into(),
                Default::default(),
            )
        };
        let [own, other] = ["a", "b"].map(|owner| Bytecode::open(&cache, &guest(owner)).unwrap().file_for(b"source"));
        own.write(b"bytecode").unwrap();
        assert_eq!([own.read(), other.read()], [Some(b"bytecode".to_vec()), None]);
        let whole = fs::read(&own.0).unwrap();
        for damaged in [&whole[..whole.len() - 1], &whole[1..], &[0; 4], &[]] {
            fs::write(&own.0, damaged).unwrap();
            assert_eq!(own.read(), None);
        }
    }
}
