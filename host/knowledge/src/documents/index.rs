//! The vectors that have been paid for, in a file that grows by a batch at a time, so a search that is cut short keeps
//! what it has done.
//!
//! After the line `{"version":1}` come records: a digest of 32 characters, the vector's length as a `u32`, and the vector
//! as `f32`s, all little-endian.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use nocturn_support::store::{Stamp, StoreError, append_at, lock_beside, read_if_present, replace};
use serde::Deserialize;

const HEADER: &[u8] = b"{\"version\":1}\n";

#[derive(Deserialize)]
struct Header {
    version: u32,
}

/// Vectors, by the digest of the model's name and the text.
pub(super) struct Index {
    path: PathBuf,
    vectors: HashMap<String, Vec<f32>>,
    /// The file that `vectors` is the content of.
    stamp: Option<Stamp>,
    /// Where its last whole record ends. What follows is what a crash left.
    end: u64,
}

impl Index {
    pub(super) fn new(path: PathBuf) -> Self {
        Self {
            path,
            vectors: HashMap::new(),
            stamp: None,
            end: 0,
        }
    }

    pub(super) fn get(&self, digest: &str) -> Option<&[f32]> {
        self.vectors.get(digest).map(Vec::as_slice)
    }

    /// Reads the file again, if another process has changed it.
    pub(super) fn refresh(&mut self) -> Result<(), StoreError> {
        let stamp = Stamp::of(&self.path).ok();
        if stamp == self.stamp {
            return Ok(());
        }
        *self = Self::new(self.path.clone());
        let Some(bytes) = read_if_present(&self.path)? else {
            return Ok(());
        };
        let damaged = || StoreError::Damaged(self.path.clone(), "it is not an index".to_owned());
        let header = bytes.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
        let Header { version } = serde_json::from_slice(header).map_err(|_| damaged())?;
        if version > 1 {
            return Err(StoreError::Newer(self.path.clone(), version));
        }
        let mut rest = bytes.split_at(header.len()).1;
        let mut vectors = HashMap::new();
        while let Some((digest, vector, later)) = record(rest) {
            let digest = str::from_utf8(digest)
                .ok()
                .filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
            vectors.insert(digest.ok_or_else(damaged)?.to_owned(), vector);
            rest = later;
        }
        self.vectors = vectors;
        self.stamp = stamp;
        self.end = (bytes.len() - rest.len()) as u64;
        Ok(())
    }

    pub(super) fn add(&mut self, batch: Vec<(String, Vec<f32>)>) -> Result<(), StoreError> {
        let _lock = lock_beside(&self.path)?;
        self.refresh()?;
        let records = encode(batch.iter().map(|(digest, vector)| (digest, vector)));
        self.vectors.extend(batch);
        if self.stamp.is_none() {
            return self.rewrite();
        }
        append_at(&self.path, self.end, &records)?;
        self.stamp = Stamp::of(&self.path).ok();
        self.end += records.len() as u64;
        Ok(())
    }

    /// Drops the vectors that are not `in_use`, once they are most of the file. Until then an edit is free to undo.
    pub(super) fn prune(&mut self, in_use: &HashSet<&str>) -> Result<(), StoreError> {
        if self.vectors.len() <= 2 * in_use.len() + 1000 {
            return Ok(());
        }
        let _lock = lock_beside(&self.path)?;
        self.refresh()?;
        self.vectors.retain(|digest, _| in_use.contains(digest.as_str()));
        self.rewrite()
    }

    fn rewrite(&mut self) -> Result<(), StoreError> {
        let bytes = [HEADER, &encode(self.vectors.iter())].concat();
        replace(&self.path, &bytes).map_err(StoreError::io("write", &self.path))?;
        self.stamp = Stamp::of(&self.path).ok();
        self.end = bytes.len() as u64;
        Ok(())
    }
}

/// The first record's digest and vector, and what follows them.
fn record(bytes: &[u8]) -> Option<(&[u8; 32], Vec<f32>, &[u8])> {
    let (digest, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (numbers, rest) = rest.split_at_checked((u32::from_le_bytes(*length) as usize).checked_mul(4)?)?;
    Some((
        digest,
        numbers.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
        rest,
    ))
}

fn encode<'a>(records: impl Iterator<Item = (&'a String, &'a Vec<f32>)>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (digest, vector) in records {
        bytes.extend(digest.bytes().chain((vector.len() as u32).to_le_bytes()));
        bytes.extend(vector.iter().flat_map(|number| number.to_le_bytes()));
    }
    bytes
}

#[cfg(test)]
mod tests {
    use nocturn_support::store::private;

    use super::*;

    fn batch(numbers: std::ops::Range<u16>) -> Vec<(String, Vec<f32>)> {
        numbers.map(|n| (format!("{n:032}"), vec![n.into(), 0.5])).collect()
    }

    fn stored(path: &std::path::Path) -> usize {
        let mut index = Index::new(path.into());
        index.refresh().unwrap();
        assert!(
            index
                .vectors
                .iter()
                .all(|(digest, vector)| *vector == [digest.parse().unwrap(), 0.5])
        );
        index.vectors.len()
    }

    #[expect(clippy::disallowed_methods, reason = "it damages a real file")]
    #[test]
    fn two_writers_keep_each_others_vectors_and_half_a_record_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index");
        let [mut one, mut other] = [(); 2].map(|()| Index::new(path.clone()));
        one.add(batch(0..2)).unwrap();
        other.add(batch(2..4)).unwrap();
        let file = private().append(true).open(&path).unwrap();
        file.set_len(file.metadata().unwrap().len() - 3).unwrap();
        one.add(batch(4..6)).unwrap();
        assert_eq!(stored(&path), 5);
    }

    #[test]
    fn unused_vectors_go_once_they_are_most_of_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index");
        let kept = format!("{:032}", 7);
        let mut index = Index::new(path.clone());
        for (numbers, left) in [(0..1000, 1000), (1000..1010, 1)] {
            index.add(batch(numbers)).unwrap();
            index.prune(&HashSet::from([kept.as_str()])).unwrap();
            assert_eq!(stored(&path), left);
        }
    }
}
