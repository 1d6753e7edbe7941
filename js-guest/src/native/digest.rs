//! `native.hasher` and the functions that derive keys, for `crypto`.

use std::cell::RefCell;
use std::rc::Rc;

use hmac::SimpleHmac;
use hmac::digest::core_api::BlockSizeUser;
use hmac::digest::{Digest, ExtendableOutput, FixedOutput, KeyInit, Update};
use rquickjs::function::{Func, Opt};
use rquickjs::{Ctx, Exception, Function, Object, Result, TypedArray};

use super::bytes::{with_bytes, with_bytes_mut};

type Bytes<'js> = TypedArray<'js, u8>;

/// A hash or an HMAC that has been given some of its input.
trait Hasher {
    fn add(&mut self, bytes: &[u8]);
    fn result(&self) -> Vec<u8>;
    fn copy(&self) -> Box<dyn Hasher>;
}

impl<T: Update + FixedOutput + Clone + 'static> Hasher for T {
    fn add(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn result(&self) -> Vec<u8> {
        self.clone().finalize_fixed().to_vec()
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}

/// What can be made of one hash function. Each gives `None` for a length that it cannot take.
struct Algorithm {
    name: &'static str,
    hasher: NewHasher,
    pbkdf2: Pbkdf2,
    hkdf: Hkdf,
}

type NewHasher = fn(key: Option<&[u8]>) -> Option<Box<dyn Hasher>>;
type Pbkdf2 = fn(password: &[u8], salt: &[u8], rounds: u32, key: &mut [u8]) -> Option<()>;
type Hkdf = fn(secret: &[u8], salt: &[u8], info: &[u8], key: &mut [u8]) -> Option<()>;

const fn algorithm<D: Digest + BlockSizeUser + Update + FixedOutput + Clone + Sync + 'static>(
    name: &'static str,
) -> Algorithm {
    Algorithm {
        name,
        hasher: |key| match key {
            Some(key) => Some(Box::new(SimpleHmac::<D>::new_from_slice(key).ok()?)),
            None => Some(Box::new(D::new())),
        },
        pbkdf2: |password, salt, rounds, key| pbkdf2::pbkdf2::<SimpleHmac<D>>(password, salt, rounds, key).ok(),
        hkdf: |secret, salt, info, key| hkdf::SimpleHkdf::<D>::new(Some(salt), secret).expand(info, key).ok(),
    }
}

static ALGORITHMS: [Algorithm; 13] = [
    algorithm::<md5::Md5>("md5"),
    algorithm::<ripemd::Ripemd160>("ripemd160"),
    algorithm::<sha1::Sha1>("sha1"),
    algorithm::<sha2::Sha224>("sha224"),
    algorithm::<sha2::Sha256>("sha256"),
    algorithm::<sha3::Sha3_224>("sha3-224"),
    algorithm::<sha3::Sha3_256>("sha3-256"),
    algorithm::<sha3::Sha3_384>("sha3-384"),
    algorithm::<sha3::Sha3_512>("sha3-512"),
    algorithm::<sha2::Sha384>("sha384"),
    algorithm::<sha2::Sha512>("sha512"),
    algorithm::<sha2::Sha512_224>("sha512-224"),
    algorithm::<sha2::Sha512_256>("sha512-256"),
];

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("hashNames", ALGORITHMS.iter().map(|it| it.name).collect::<Vec<_>>())?;
    native.set("hasher", Func::from(hasher))?;
    native.set("hkdf", Func::from(hkdf))?;
    native.set("pbkdf2", Func::from(pbkdf2))?;
    native.set("scrypt", Func::from(scrypt))?;
    native.set("shake", Func::from(shake))
}

fn find(ctx: &Ctx<'_>, name: &str) -> Result<&'static Algorithm> {
    let found = ALGORITHMS.iter().find(|it| it.name == name);
    found.ok_or_else(|| Exception::throw_range(ctx, "unknown hash function"))
}

fn copy(bytes: &Bytes<'_>) -> Vec<u8> {
    with_bytes(bytes, <[u8]>::to_vec)
}

fn hasher<'js>(ctx: Ctx<'js>, name: String, Opt(key): Opt<Bytes<'js>>) -> Result<Option<Object<'js>>> {
    let hasher = (find(&ctx, &name)?.hasher)(key.as_ref().map(copy).as_deref());
    hasher.map(|hasher| expose(ctx, hasher)).transpose()
}

fn expose<'js>(ctx: Ctx<'js>, hasher: Box<dyn Hasher>) -> Result<Object<'js>> {
    let hasher = Rc::new(RefCell::new(hasher));
    let [adding, ending] = [hasher.clone(), hasher.clone()];
    let add = move |bytes: Bytes<'js>| with_bytes(&bytes, |bytes| adding.borrow_mut().add(bytes));
    let result = move |ctx: Ctx<'js>| Bytes::new_copy(ctx, ending.borrow().result());
    let copy = move |ctx: Ctx<'js>| expose(ctx, hasher.borrow().copy());
    let object = Object::new(ctx.clone())?;
    object.set("add", Function::new(ctx.clone(), add)?)?;
    object.set("result", Function::new(ctx.clone(), result)?)?;
    object.set("copy", Function::new(ctx, copy)?)?;
    Ok(object)
}

fn hkdf<'js>(
    ctx: Ctx<'js>,
    name: String,
    secret: Bytes<'js>,
    salt: Bytes<'js>,
    info: Bytes<'js>,
    key: Bytes<'js>,
) -> Result<bool> {
    let derive = find(&ctx, &name)?.hkdf;
    let [secret, salt, info] = [&secret, &salt, &info].map(copy);
    Ok(with_bytes_mut(&key, |key| derive(&secret, &salt, &info, key)).is_some())
}

fn pbkdf2<'js>(
    ctx: Ctx<'js>,
    name: String,
    password: Bytes<'js>,
    salt: Bytes<'js>,
    rounds: u32,
    key: Bytes<'js>,
) -> Result<bool> {
    let derive = find(&ctx, &name)?.pbkdf2;
    let [password, salt] = [&password, &salt].map(copy);
    Ok(with_bytes_mut(&key, |key| derive(&password, &salt, rounds, key)).is_some())
}

fn scrypt<'js>(
    password: Bytes<'js>,
    salt: Bytes<'js>,
    log_cost: u8,
    block_size: u32,
    lanes: u32,
    key: Bytes<'js>,
) -> bool {
    let [password, salt] = [&password, &salt].map(copy);
    scrypt::Params::new(log_cost, block_size, lanes, scrypt::Params::RECOMMENDED_LEN).is_ok_and(|costs| {
        with_bytes_mut(&key, |key| {
            key.is_empty() || scrypt::scrypt(&password, &salt, &costs, key).is_ok()
        })
    })
}

fn shake<'js>(strength: u32, input: Bytes<'js>, output: Bytes<'js>) {
    let input = copy(&input);
    with_bytes_mut(&output, |output| match strength {
        128 => sha3::Shake128::digest_xof(&input, output),
        _ => sha3::Shake256::digest_xof(&input, output),
    });
}
