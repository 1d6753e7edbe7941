use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Secret;

fn secrets(values: &[&str]) -> Secrets {
    let secret = |value: &&str| Secret::new("key".to_owned(), value.to_string(), None);
    Secrets::new(values.iter().map(secret).collect()).unwrap()
}

#[test]
fn only_the_secret_is_cut_out_however_it_is_written() {
    let secrets = secrets(&["s3/cret é+", "s3/cret é+longer"]);
    for written in [
        "s3/cret é+",
        "S3/CRET é+longer",
        "s3%2Fcret+%C3%A9%2b",
        r"s3\/cret \u00e9+",
        "73332F6372657420C3A92B",
    ] {
        assert_eq!(
            secrets.redact_text(&format!("a%20b\n{written}\n{written}%")),
            "a%20b\n[redacted]\n[redacted]%"
        );
    }
    assert!(matches!(secrets.redact_text("s3/cret e+ 100% \\u12"), Cow::Borrowed(_)));
}

#[test]
fn a_secret_is_cut_out_from_under_two_layers_of_escapes_and_without_its_padding() {
    for (value, written) in [
        ("pass\tword", r"pass\u0009word"),
        ("pass\tword/", r"pass\tword\/"),
        ("pass🔑word", r"pass\ud83d\udd11word"),
        ("pass%41/word", r"pass%41\/word"),
        ("pass\"word", r#"pass\\\"word"#),
        ("pass/word", "pass%252Fword"),
        ("pass/word", r"pass\u00252Fword"),
        ("line one\nline two\n", r"line one\\nline two"),
        (" password ", "password"),
    ] {
        assert_eq!(
            secrets(&[value]).redact_text(&format!("<{written}{written}>")),
            "<[redacted][redacted]>",
            "{written}"
        );
    }
}

#[test]
fn a_long_secret_is_found_too() {
    let value = String::from_iter((0..1000).map(|n| n.to_string()));
    assert_eq!(
        secrets(&["other", &value]).redact_text(&format!("<{value}>")),
        "<[redacted]>"
    );
}

#[test]
fn a_value_too_short_to_mean_anything_is_not_looked_for() {
    assert!(secrets(&["abc"]).ensure_absent("it", b"abc 616263").is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_secret_is_found_in_any_surroundings_and_gone_once_redacted(value in r#"[a-z]{4}([!-~]|[%\\"\t🔑]|%41|\\n){4,30}[a-z]"#, before in "[a-z =]{0,7}", after in "[a-z =]{0,7}") {
let secrets = secrets(&[&value]);
let text = format!("{before}{value}{after}");
        let percent = |text: &str| text.bytes().map(|byte| format!("%{byte:02X}")).collect::<String>();
        let wrapped = STANDARD.encode(&text).as_bytes().chunks(10).collect::<Vec<_>>().join(&b"\r\n"[..]);
let json = serde_json::to_string(&text).unwrap();
let wrapped = String::from_utf8(wrapped).unwrap();
        let nested = serde_json::to_string(&json).unwrap();
        for form in [nested, percent(&text), percent(&STANDARD.encode(&text)), URL_SAFE_NO_PAD.encode(&text), wrapped, json, text] {
            prop_assert!(secrets.ensure_absent("it", form.as_bytes()).is_err(), "{}", form);
            prop_assert!(secrets.ensure_absent("it", &secrets.redact(form.as_bytes())).is_ok(), "{}", form);
        }
    }
}
