//! Reading a response's body, and undoing its codings as it arrives.

use std::io::{self, ErrorKind};
use std::pin::Pin;

use async_compression::tokio::bufread::{BrotliDecoder, DeflateDecoder, GzipDecoder, ZlibDecoder};
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use nocturn_support::units::Size;
use reqwest::header::{CONTENT_ENCODING, HeaderMap, TRANSFER_ENCODING};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt};
use tokio_util::io::{ReaderStream, StreamReader};

use crate::RequestSlot;

/// The most that a body may have, once it is decoded.
pub const LARGEST_BODY: Size = Size::mib(16);

/// The same before any one coding is undone. What cannot be compressed grows a little, and a coded stream can go on
/// for ever without giving a byte.
const LARGEST_CODED: Size = Size::mib(17);

const MOST_CODINGS: usize = 5;
const GZIP_FIRST_BYTE: u8 = 0x1f;
const CHUNK: usize = 64 << 10;

/// What a Brotli decoder may fill before it gives its first byte.
const BROTLI_WINDOW: usize = 16 << 20;

/// The codings that are asked for. Brotli is decoded but not invited, because of its window.
pub(crate) const ACCEPTED: &str = "gzip,deflate";

type Chunks = BoxStream<'static, io::Result<Bytes>>;

/// The whole body of `response`, with its [`codings`] undone.
///
/// One that is over the limit is an error of the kind `FileTooLarge`.
pub(crate) async fn read(
    response: reqwest::Response,
    codings: &[String],
    slot: Option<&RequestSlot>,
) -> io::Result<Vec<u8>> {
    let mut chunks = response.bytes_stream().map_err(io::Error::other).boxed();
    if codings.len() > MOST_CODINGS {
        return Err(io::Error::other(format!(
            "its body has more than {MOST_CODINGS} codings"
        )));
    }
    for coding in codings.iter().rev() {
        chunks = decoded(bounded(chunks, LARGEST_CODED), coding, slot).await?;
    }
    let mut chunks = bounded(chunks, LARGEST_BODY);
    let mut body = Vec::new();
    while let Some(chunk) = chunks.try_next().await? {
        if let Some(slot) = slot {
            slot.admit(chunk.len()).await;
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// The codings that are still on the body, in the order that they were applied.
pub(crate) fn codings(headers: &HeaderMap) -> Vec<String> {
    [CONTENT_ENCODING, TRANSFER_ENCODING]
        .iter()
        .flat_map(|name| headers.get_all(name))
        .flat_map(|list| list.as_bytes().split(|byte| *byte == b','))
        .map(|coding| String::from_utf8_lossy(coding).trim().to_ascii_lowercase())
        .filter(|coding| !matches!(coding.as_str(), "" | "identity" | "chunked"))
        .collect()
}

async fn decoded(chunks: Chunks, coding: &str, slot: Option<&RequestSlot>) -> io::Result<Chunks> {
    let mut coded = StreamReader::new(chunks);
    // The answer to a HEAD, a 204 and a 304 name the coding that a body would have had.
    let Some(&first) = coded.fill_buf().await?.first() else {
        return Ok(futures_util::stream::empty().boxed());
    };
    let decoder: Pin<Box<dyn AsyncRead + Send>> = match coding {
        "gzip" | "x-gzip" => Box::pin(StreamReader::new(gzip_members(coded))),
        // Servers use this name both with zlib's wrapper, which starts with the method 8, and without it.
        "deflate" if first & 0x0f == 8 => Box::pin(ZlibDecoder::new(coded)),
        "deflate" => Box::pin(DeflateDecoder::new(coded)),
        "br" => {
            if let Some(slot) = slot {
                slot.admit(BROTLI_WINDOW).await;
            }
            Box::pin(BrotliDecoder::new(coded))
        }
        // The name is not quoted, because a server could put a credential there.
        _ => {
            return Err(io::Error::other(
                "its body has a coding other than gzip, deflate and br, which cannot be decoded",
            ));
        }
    };
    let coding = coding.to_owned();
    let explain = move |error: io::Error| match error.kind() {
        ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => {
            io::Error::other(format!("its body is not valid {coding}: {error}"))
        }
        _ => error,
    };
    Ok(ReaderStream::with_capacity(decoder, CHUNK).map_err(explain).boxed())
}

/// Decodes one member after another. What follows the last one is padding, as it is to browsers.
fn gzip_members(coded: StreamReader<Chunks, Bytes>) -> Chunks {
    let next = |mut decoder: GzipDecoder<StreamReader<Chunks, Bytes>>| async move {
        let mut chunk = Vec::with_capacity(CHUNK);
        while decoder.read_buf(&mut chunk).await? == 0 {
            let mut rest = decoder.into_inner();
            if rest.fill_buf().await?.first() != Some(&GZIP_FIRST_BYTE) {
                return Ok(None);
            }
            decoder = GzipDecoder::new(rest);
        }
        Ok(Some((chunk.into(), decoder)))
    };
    futures_util::stream::try_unfold(GzipDecoder::new(coded), next).boxed()
}

fn bounded(chunks: Chunks, limit: Size) -> Chunks {
    let mut length = 0;
    let count = move |chunk: Bytes| {
        length += chunk.len();
        let fits = Size::of(length) <= limit;
        async move {
            // Decoding waits for nothing, so it has to make way for deadlines and for other calls.
            tokio::task::yield_now().await;
            fits.then_some(chunk).ok_or_else(|| ErrorKind::FileTooLarge.into())
        }
    };
    chunks.and_then(count).boxed()
}
