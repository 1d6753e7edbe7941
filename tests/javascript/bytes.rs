//! What Node's answers cannot check about bytes: real entropy, and data that is large.

use crate::support::Scratch;

#[test]
fn crypto_draws_other_bytes_in_every_run() {
    let scratch = Scratch::new();
    for code in [
        "print(crypto.randomUUID())",
        "print(crypto.getRandomValues(Buffer.alloc(16)).toString('hex'))",
    ] {
        assert_ne!(scratch.js(code, &[]).ok(), scratch.js(code, &[]).ok());
    }
}

#[test]
fn megabytes_survive_every_encoding_within_the_default_limits() {
    let code = "const bytes = Buffer.alloc(6_000_000, 'é✓?');
        const survives = (name) => Buffer.from(bytes.toString(name), name).equals(bytes);
        print(['utf8', 'utf16le', 'latin1', 'hex', 'base64', 'base64url'].map(survives).join());";
    assert_eq!(Scratch::new().js(code, &[]).ok(), "true,true,true,true,true,true\n");
}

#[test]
fn inputs_that_would_be_quadratic_finish_before_the_deadline() {
    let code = "print(Buffer.alloc(4_000_000, 'a').indexOf('a'.repeat(1_000_000) + 'b'));
        const url = new URL('http://a.example');
        for (let i = 0; i < 30_000; i++) url.searchParams.append('key', 'value');
        print(url.search.length);";
    assert_eq!(Scratch::new().js(code, &[]).ok(), "-1\n300000\n");
}
