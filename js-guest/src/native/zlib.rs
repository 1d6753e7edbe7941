//! `native.deflater`, `native.inflater` and `native.crc32`, for `zlib`. Their numbers are zlib's own.

use std::cell::RefCell;
use std::rc::Rc;

use rquickjs::function::Func;
use rquickjs::{Ctx, Exception, Function, Object, Result, TypedArray};
use zlib_rs::{Deflate, DeflateConfig, Inflate, InflateError, ReturnCode, Status};

use super::bytes::{with_bytes, with_bytes_mut};

type Bytes<'js> = TypedArray<'js, u8>;

enum Stream {
    Deflate(Deflate),
    Inflate(Inflate),
    Closed,
}

pub fn install(native: &Object<'_>) -> Result<()> {
    let crc32 = |start: u32, bytes: Bytes<'_>| with_bytes(&bytes, |bytes| zlib_rs::crc32::crc32(start, bytes));
    native.set("crc32", Func::from(crc32))?;
    native.set("deflater", Func::from(deflater))?;
    native.set("inflater", Func::from(inflater))
}

/// The library panics on settings that it cannot take.
fn deflater(ctx: Ctx<'_>, window_bits: i32, level: i32, mem_level: i32, strategy: i32) -> Result<Object<'_>> {
    let fits = matches!(
        (window_bits, level, mem_level),
        (-15..=-9 | 8..=15 | 25..=31, -1..=9, 1..=9)
    );
    let (true, Ok(strategy)) = (fits, strategy.try_into()) else {
        return Err(Exception::throw_range(&ctx, "invalid settings for zlib"));
    };
    let config = DeflateConfig {
        level,
        window_bits,
        mem_level,
        strategy,
        ..DeflateConfig::default()
    };
    expose(ctx, Stream::Deflate(Deflate::new_with_config(config)))
}

fn inflater(ctx: Ctx<'_>, window_bits: i8) -> Result<Object<'_>> {
    if !matches!(window_bits, -15..=-8 | 8..=15 | 24..=31 | 40..=47) {
        return Err(Exception::throw_range(&ctx, "invalid settings for zlib"));
    }
    expose(
        ctx,
        Stream::Inflate(Inflate::new(window_bits > 0, window_bits.unsigned_abs())),
    )
}

impl Stream {
    /// How many bytes it has taken and given.
    fn totals(&self) -> [u64; 2] {
        match self {
            Self::Deflate(it) => [it.total_in(), it.total_out()],
            Self::Inflate(it) => [it.total_in(), it.total_out()],
            Self::Closed => [0, 0],
        }
    }

    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> ReturnCode {
        let status = match self {
            Self::Deflate(it) => it
                .compress(input, output, flush.try_into().unwrap_or_default())
                .map_err(|_| ReturnCode::StreamError),
            Self::Inflate(it) => it
                .decompress(input, output, flush.try_into().unwrap_or_default())
                .map_err(|error| match error {
                    InflateError::NeedDict { .. } => ReturnCode::NeedDict,
                    InflateError::DataError => ReturnCode::DataError,
                    InflateError::MemError => ReturnCode::MemError,
                    InflateError::StreamError => ReturnCode::StreamError,
                }),
            Self::Closed => Err(ReturnCode::StreamError),
        };
        match status {
            Ok(Status::Ok) => ReturnCode::Ok,
            Ok(Status::BufError) => ReturnCode::BufError,
            Ok(Status::StreamEnd) => ReturnCode::StreamEnd,
            Err(code) => code,
        }
    }

    fn set_dictionary(&mut self, dictionary: &[u8]) -> bool {
        match self {
            Self::Deflate(it) => it.set_dictionary(dictionary).is_ok(),
            Self::Inflate(it) => it.set_dictionary(dictionary).is_ok(),
            Self::Closed => false,
        }
    }

    fn set_level(&mut self, level: i32) -> bool {
        let Self::Deflate(it) = self else { return false };
        it.set_level(level).is_ok()
    }

    fn message(&self) -> Option<&'static str> {
        let Self::Inflate(it) = self else { return None };
        it.error_message()
    }
}

fn expose<'js>(ctx: Ctx<'js>, stream: Stream) -> Result<Object<'js>> {
    let stream = Rc::new(RefCell::new(stream));
    let object = Object::new(ctx.clone())?;
    let shared = stream.clone();
    let step = move |input: Bytes<'js>, output: Bytes<'js>, flush: i32| {
        let stream = &mut *shared.borrow_mut();
        let [had_taken, had_given] = stream.totals();
        let code = with_bytes(&input, |input| {
            with_bytes_mut(&output, |output| stream.step(input, output, flush))
        });
        let [taken, given] = stream.totals();
        vec![code as i32, (taken - had_taken) as i32, (given - had_given) as i32]
    };
    object.set("step", Function::new(ctx.clone(), step)?)?;
    let shared = stream.clone();
    let set_dictionary = move |bytes: Bytes<'js>| with_bytes(&bytes, |bytes| shared.borrow_mut().set_dictionary(bytes));
    object.set("setDictionary", Function::new(ctx.clone(), set_dictionary)?)?;
    let shared = stream.clone();
    object.set(
        "setLevel",
        Function::new(ctx.clone(), move |level| shared.borrow_mut().set_level(level))?,
    )?;
    let shared = stream.clone();
    object.set(
        "message",
        Function::new(ctx.clone(), move || shared.borrow().message())?,
    )?;
    object.set(
        "close",
        Function::new(ctx, move || drop(stream.replace(Stream::Closed)))?,
    )?;
    Ok(object)
}
