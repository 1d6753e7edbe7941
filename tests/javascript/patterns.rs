//! Regular expressions that can match only at the start. `tests/data/expressions/patterns.json` has their results.

use crate::support::Scratch;

/// Scanning the text each time would take hours.
#[test]
fn an_anchored_pattern_does_not_scan_the_text() {
    let code = r"const text = 'a'.repeat(1e7);
        const patterns = [/^x/, /^x/gi, /^x|^y/u, /(^x)+/, /(?:^x){2,3}/, /(?:^x*){2,}y/, /(?=a)(?!b)^x/, /(?:(^x)|^y)/];
        for (const pattern of [...patterns, new RegExp('^x')]) {
            for (let i = 0; i < 1000; i++) {
                pattern.exec(text), pattern.test(text), text.match(pattern), text.search(pattern);
                text.split(pattern), text.replace(pattern, () => '');
            }
        }
        print('done')";
    assert_eq!(Scratch::new().js(code, &["--timeout=2m"]).ok(), "done\n");
}
