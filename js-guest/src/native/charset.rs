//! `native.charsetName` and `native.charsetDecoder`: the charsets of the Encoding Standard, for `TextDecoder`.

use encoding_rs::{CoderResult, Decoder, DecoderResult, Encoding};
use rquickjs::function::{Func, MutFn};
use rquickjs::{Ctx, Exception, Function, Object, Result, TypedArray};

use super::bytes::with_bytes;

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("charsetName", Func::from(name))?;
    native.set("charsetDecoder", Func::from(decoder))
}

fn find(label: &rquickjs::String<'_>) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.to_string().ok()?.as_bytes())
}

fn name(label: rquickjs::String<'_>) -> Option<String> {
    find(&label).map(|encoding| encoding.name().to_ascii_lowercase())
}

/// Makes the function that decodes one stream, piece by piece. It starts afresh after the last piece.
fn decoder<'js>(ctx: Ctx<'js>, label: rquickjs::String<'js>, fatal: bool, keep_bom: bool) -> Result<Function<'js>> {
    let encoding = find(&label).ok_or_else(|| Exception::throw_range(&ctx, "unknown charset"))?;
    let start = move || {
        if keep_bom {
            encoding.new_decoder_without_bom_handling()
        } else {
            encoding.new_decoder_with_bom_removal()
        }
    };
    let mut decoder = start();
    let decode_piece = move |piece: TypedArray<'js, u8>, last: bool| {
        let text = with_bytes(&piece, |bytes| decode(&mut decoder, bytes, last, fatal));
        if last || text.is_none() {
            decoder = start();
        }
        text
    };
    Function::new(ctx, MutFn::new(decode_piece))
}

/// Gives nothing if the bytes are malformed and that is `fatal`.
fn decode(decoder: &mut Decoder, mut bytes: &[u8], last: bool, fatal: bool) -> Option<String> {
    let mut text = String::new();
    loop {
        // Grown as needed, because the worst case is three times the usual size.
        text.reserve(bytes.len() + 16);
        let (full, read) = if fatal {
            match decoder.decode_to_string_without_replacement(bytes, &mut text, last) {
                (DecoderResult::Malformed(..), _) => return None,
                (result, read) => (result == DecoderResult::OutputFull, read),
            }
        } else {
            let (result, read, _) = decoder.decode_to_string(bytes, &mut text, last);
            (result == CoderResult::OutputFull, read)
        };
        if !full {
            return Some(text);
        }
        bytes = bytes.get(read..)?;
    }
}
