//! Hexadecimal names: for content, or at random.

use sha2::{Digest, Sha256};

/// A hexadecimal name for these parts, in this order: the first 128 bits of a SHA-256.
pub fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        // With the length in front, bytes cannot move from one part to the next unnoticed.
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    format!("{:.32x}", hasher.finalize())
}

/// A random name of at most 32 hexadecimal digits. The longest cannot be guessed.
pub fn random_name(digits: usize) -> String {
    format!("{:.digits$}", digest(&[uuid::Uuid::new_v4().as_bytes()]))
}

#[cfg(test)]
mod tests {
    use super::digest;

    #[test]
    fn a_digest_depends_on_where_the_parts_divide() {
        assert_ne!(digest(&[b"ab", b"c"]), digest(&[b"a", b"bc"]));
        assert_eq!(digest(&[b"ab"]).len(), 32);
    }
}
