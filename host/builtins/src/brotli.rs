//! Brotli, for the module `zlib`. Nothing is kept between calls, so each is given all of the input so far.

use std::io::Write;

use brotli::enc::backward_references::BrotliEncoderMode;
use brotli::enc::{BrotliEncoderParams, StandardAlloc};
use brotli::{BrotliDecompressStream, BrotliResult, BrotliState, CompressorWriter};
use serde::{Deserialize, Serialize};

use crate::Answer;

/// The most that either function gives, whatever the caller's own limit.
const LARGEST_OUTPUT: usize = 64 << 20;

/// A larger block compresses no better, and the best quality takes tens of bytes of memory for each of its bytes.
const LARGEST_BLOCK_BITS: u32 = 20;

const CHUNK: usize = 64 << 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Compress {
    limit: usize,
    mode: u32,
    quality: u32,
    window_bits: u32,
    /// 0 leaves it to the encoder.
    block_bits: u32,
    is_without_context: bool,
    size_hint: u32,
    /// The places in the input at which the output is flushed, in order.
    flushes: Vec<usize>,
    /// Otherwise the output stops at the last flush, and is the start of what a later call gives.
    is_whole: bool,
}

#[derive(Deserialize)]
pub(crate) struct Decompress {
    limit: usize,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "camelCase")]
enum Outcome {
    Ended { taken: usize },
    Unfinished,
    TooLarge { limit: usize },
    Damaged { errno: i32 },
}

pub(crate) fn compress(args: &Compress, input: &[u8]) -> Result<Answer, String> {
    let limit = args.limit.min(LARGEST_OUTPUT);
    let mut encoder = CompressorWriter::with_params(Vec::new(), CHUNK, &settings(args));
    let mut start = 0;
    for &end in &args.flushes {
        let piece = input.get(start..end).ok_or("a flush is outside the input")?;
        encoder.write_all(piece).map_err(|error| error.to_string())?;
        encoder.flush().map_err(|error| error.to_string())?;
        start = end;
    }
    let (outcome, output) = if args.is_whole {
        let rest = input.get(start..).unwrap_or_default();
        encoder.write_all(rest).map_err(|error| error.to_string())?;
        (Outcome::Ended { taken: input.len() }, encoder.into_inner())
    } else {
        (Outcome::Unfinished, std::mem::take(encoder.get_mut()))
    };
    if output.len() > limit {
        return Answer::of(&Outcome::TooLarge { limit });
    }
    Ok(Answer::of(&outcome)?.with(output))
}

fn settings(args: &Compress) -> BrotliEncoderParams {
    BrotliEncoderParams {
        mode: match args.mode {
            1 => BrotliEncoderMode::BROTLI_MODE_TEXT,
            2 => BrotliEncoderMode::BROTLI_MODE_FONT,
            _ => BrotliEncoderMode::BROTLI_MODE_GENERIC,
        },
        quality: args.quality.min(11) as i32,
        lgwin: args.window_bits.clamp(10, 24) as i32,
        lgblock: args.block_bits.min(LARGEST_BLOCK_BITS) as i32,
        disable_literal_context_modeling: args.is_without_context.into(),
        size_hint: args.size_hint as usize,
        ..BrotliEncoderParams::default()
    }
}

pub(crate) fn decompress(args: &Decompress, input: &[u8]) -> Result<Answer, String> {
    let limit = args.limit.min(LARGEST_OUTPUT);
    // Strict, because the extension for large windows lets a few bytes ask for a gigabyte.
    let mut state = BrotliState::new_strict(
        StandardAlloc::default(),
        StandardAlloc::default(),
        StandardAlloc::default(),
    );
    let mut output = Vec::new();
    let mut chunk = vec![0; CHUNK];
    let mut taken = 0;
    let outcome = loop {
        let mut given = 0;
        let result = BrotliDecompressStream(
            &mut input.len().saturating_sub(taken),
            &mut taken,
            input,
            &mut chunk.len(),
            &mut given,
            &mut chunk,
            &mut 0,
            &mut state,
        );
        if output.len() + given > limit {
            return Answer::of(&Outcome::TooLarge { limit });
        }
        output.extend_from_slice(chunk.get(..given).unwrap_or_default());
        match result {
            BrotliResult::NeedsMoreOutput => {}
            // It may still hold output that did not fit.
            BrotliResult::NeedsMoreInput if given == CHUNK => {}
            BrotliResult::NeedsMoreInput => break Outcome::Unfinished,
            BrotliResult::ResultSuccess => break Outcome::Ended { taken },
            BrotliResult::ResultFailure => {
                let errno = state.error_code as i32;
                return Answer::of(&Outcome::Damaged { errno });
            }
        }
    };
    Ok(Answer::of(&outcome)?.with(output))
}
