use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Reading::{Broad, Narrow, Plain};
use super::*;
use crate::{Endpoint, HttpRequest, NetTarget, SendTarget};

fn file(path: &str) -> Action {
    Action::File(FileTarget {
        is_folder: false,
        change: Default::default(),
        aliases: Default::default(),
        root: "mnt".into(),
        path: RelativePath::exact(path).unwrap(),
    })
}

fn net(url: &str, access: Access) -> Action {
    Action::Net(NetTarget::host(Endpoint::of(&url.parse().unwrap()).unwrap(), access))
}

fn read(url: &str) -> Action {
    net(url, Access::Read)
}

fn covers(pattern: &str, action: &Action, reading: Reading) -> bool {
    pattern.parse::<Pattern>().unwrap().covers(action, reading)
}

#[test]
fn a_star_stays_in_its_folder_and_two_cross() {
    for (pattern, path, expected) in [
        ("out/*", "out/a", true),
        ("out/*", "out/.hidden", true),
        ("out/*", "out/deep/a", false),
        ("out/**", "out/deep/a", true),
        ("out/**", "out", false),
        ("out/**", "outer/a", false),
        ("out/", "out/deep/a", true),
        ("./out//a", "out/a", true),
        ("*", "out/deep/a", true),
        ("./*", "a", true),
        ("./*", "out/a", false),
        ("*.md", "out/a.md", false),
        ("**/*.md", "a.md", true),
        ("**.md", "a.md", true),
        ("**.md", "out/deep/a.md", true),
        ("*.{md,txt}", "a.txt", true),
        (r"\*", "a", false),
        ("caf?", "café", true),
        ("caf??", "café", false),
        ("caf[à-ï]", "café", true),
        ("caf[!é]*", "cafè", true),
        ("a[!b]c", "a/c", false),
        ("a[+-9]c", "a/c", false),
        ("[]-]", "-", true),
        ("[[:digit:]x]", "7", true),
        ("{a,b{,c}},d", "b,d", true),
        ("日本/*", "日本/語", true),
        (r"\\xc3*", r"\xc3.md", true),
        ("out/**", "out/line\nbreak", true),
        ("out/a", "OUT/a", false),
    ] {
        assert_eq!(
            covers(&format!("file:{pattern}"), &file(path), Narrow),
            expected,
            "{pattern} on {path}"
        );
    }
}

#[test]
fn hosts_and_ports_match_as_written() {
    for (pattern, url, expected) in [
        ("a.com", "http://a.com", true),
        ("A.com.", "https://a.com:443", true),
        ("a.com", "https://a.com:8080", false),
        ("a.com", "https://www.a.com", false),
        ("a.com:443", "https://a.com", true),
        ("a.com:443", "http://a.com", false),
        ("a.com:*", "http://a.com:1", true),
        ("*.a.com", "https://a.com", true),
        ("*.a.com", "https://x.y.a.com", true),
        ("*.a.com", "https://nota.com", false),
        ("bücher.example", "https://xn--bcher-kva.example", true),
        ("*", "http://1.1.1.1:81", true),
        ("::1", "http://[::1]", true),
        ("[::1]:81", "http://[::1]:81", true),
    ] {
        assert_eq!(
            covers(&format!("net:{pattern}"), &read(url), Narrow),
            expected,
            "{pattern} on {url}"
        );
    }
}

#[test]
fn a_wildcard_denies_but_never_allows_a_local_host() {
    for url in [
        "http://localhost",
        "http://a.localhost",
        "http://127.1",
        "http://10.0.0.1",
        "http://[fe80::1]",
    ] {
        assert!(
            !covers("net:*", &read(url), Narrow) && !covers("net:*.localhost", &read(url), Narrow),
            "{url}"
        );
        assert!(covers("net:*", &read(url), Broad), "{url}");
    }
}

#[test]
fn a_deny_ignores_port_case_and_the_form_of_accents() {
    assert!(covers("net:a.com", &read("http://a.com:8080"), Broad));
    assert!(!covers("net:a.com:81", &read("http://a.com:8080"), Broad));
    assert!(covers("file:clé/*.KEY", &file("CLE\u{301}/a.key"), Broad));
    assert!(covers("file:pages/[id]/*", &file("pages/[id]/a"), Broad));
}

#[test]
fn a_deny_covers_whatever_an_allow_of_the_same_pattern_would() {
    for (pattern, path) in [
        ("file:[!a-z]*", "A.txt"),
        ("file:stra?e", "straße"),
        ("file:caf[éè]", "café"),
    ] {
        assert!(
            covers(pattern, &file(path), Narrow) && covers(pattern, &file(path), Broad),
            "{pattern}"
        );
    }
}

#[test]
fn a_rule_for_reading_does_not_cover_writing() {
    let write = net("https://a.com", Access::Write);
    assert!(!covers("net-read:a.com", &write, Narrow) && covers("net:a.com", &write, Narrow));
    assert_eq!(Pattern::exact(&read("https://a.com")).to_string(), "net-read:a.com");
}

#[test]
fn one_step_wider_stops_at_a_public_suffix_and_at_the_root() {
    for (action, expected) in [
        (read("https://api.eu.a.com:81"), Some("net-read:*.eu.a.com:81")),
        (read("https://www.a.co.uk"), Some("net-read:*.a.co.uk")),
        (read("https://a.co.uk"), None),
        (read("https://someone.github.io"), None),
        (read("https://1.1.1.1"), None),
        (read("https://a.b.localhost"), None),
        (file("out/*/a"), Some(r"file:out/\*/**")),
        (file("a"), Some("file:./*")),
    ] {
        assert_eq!(
            Pattern::wider(&action).map(|pattern| pattern.to_string()).as_deref(),
            expected
        );
    }
}

#[test]
fn a_pattern_that_could_never_match_is_refused() {
    let never = [
        "file",
        "fiel:a",
        "file:",
        "file:/etc/*",
        "file:../a",
        "file:a\\",
        "file:[a",
        "file:[b-a]",
        "file:{a",
        "file:a}",
        "net:",
        "net:https://a.com",
        "net:a*.com",
        "net:*.1.1.1.1",
        "net:a.com:99999",
        "notify:me",
    ];
    for text in never {
        assert!(text.parse::<Pattern>().is_err(), "{text}");
    }
}

fn any_file() -> impl Strategy<Value = Action> {
    let part = r"[abAu*?\[\]{},!\\ \n\x1b\u{202e}é-]{1,4}";
    prop::collection::vec(part, 1..4).prop_map(|parts| file(&parts.join("/")))
}

fn any_action() -> impl Strategy<Value = Action> {
    let url = r"https?://(([ab]\.){0,2}(a\.com|co\.uk|localhost)\.?|127\.0\.0\.1|1\.1\.1\.1|\[::1\])(:(80|81|443))?";
    let access = prop_oneof![Just(Access::Read), Just(Access::Write)];
    prop_oneof![any_file(), (url, access).prop_map(|(url, access)| net(&url, access))]
}

fn any_pattern() -> impl Strategy<Value = Pattern> {
    let path = r"file:((a|b|A|\*|\*\*|a\*|\*\*b|\?|\\\*|\{a,b\})/){0,2}(a|b|\*|\*\*|\*b)";
    let host = r"net(-read)?:(\*|(\*\.)?([ab]\.)?(a\.com|localhost)|127\.0\.0\.1|\[::1\])(:(\*|81|443))?";
    prop_oneof![path, host].prop_map(|text| text.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_remembered_file_covers_itself_alone_even_after_being_printed(a in any_file(), b in any_file()) {
        let printed = Pattern::exact(&a).to_string();
        prop_assert!(!printed.chars().any(nocturn_support::text::is_unprintable));
        prop_assert!(covers(&printed, &a, Narrow));
        prop_assert_eq!(covers(&printed, &b, Narrow), a == b);
    }

    #[test]
    fn what_the_prompt_offers_covers_the_action(action in any_action()) {
        for offer in Pattern::wider(&action).into_iter().chain([Pattern::exact(&action)]) {
            prop_assert!(covers(&offer.to_string(), &action, Narrow), "{}", offer);
        }
    }

    #[test]
    fn a_pattern_denies_at_least_what_it_would_allow(pattern in any_pattern(), action in any_action()) {
        let [narrow, plain, broad] = [Narrow, Plain, Broad].map(|reading| pattern.covers(&action, reading));
        prop_assert!(narrow <= plain && plain <= broad);
    }

    #[test]
    fn looking_up_by_anchor_misses_no_match(pattern in any_pattern(), action in any_action()) {
        prop_assert!(!pattern.covers(&action, Narrow) || anchors(&action).contains(&pattern.anchor()));
    }

    #[test]
    fn any_text_is_refused_or_prints_as_an_equal_pattern(text in r"(file|net):[a1.:/*?\[\]{},\\u]{0,10}") {
        if let Ok(pattern) = text.parse::<Pattern>() {
            prop_assert_eq!(pattern.to_string().parse(), Ok(pattern));
        }
    }
}

fn request(text: &str) -> Action {
    let (method, url) = text.split_once(' ').unwrap();
    let request = HttpRequest {
        method: method.parse().unwrap(),
        url: format!("https://{url}").parse().unwrap(),
        body: None,
    };
    Action::Net(NetTarget::of(request).unwrap())
}

#[test]
fn an_allow_covers_only_its_methods_and_a_path_that_has_one_meaning() {
    for (pattern, action, expected) in [
        ("net:GET,put a.com/r/**", "PUT a.com/r/x?y=/z", true),
        ("net:GET, PUT a.com/r/**", "POST a.com/r/x", false),
        ("net:a.com/r/**", "GET a.com/r/", true),
        ("net:a.com/r/**", "GET a.com/r", false),
        ("net:a.com/r/**", "GET a.com/R/x", false),
        ("net:a.com/r", "GET a.com/r/", true),
        ("net:a.com/*", "GET a.com/r/x", false),
        ("net:a.com/", "GET a.com/r/x", true),
        ("net:a.com/", "GET a.com", true),
        ("net:a.com/a%20é/*", "GET a.com/a é/100%25", true),
        ("net:a.com/%2A", "GET a.com/x", false),
        ("net:a.com/*.json", "GET a.com/admin;.json", false),
        ("net-read:a.com/r/**", "DELETE a.com/r/x", false),
    ] {
        assert_eq!(
            covers(pattern, &request(action), Narrow),
            expected,
            "{pattern} {action}"
        );
    }
    for rest in [
        "../x",
        "%2e%2e/x",
        "..%2Fx",
        "a%2fb",
        "..;/x",
        ".;/x",
        "/x",
        "%5c..",
        "%252e%252e/x",
        "..%20/x",
        "%00",
        "%c0%ae",
        "x%3F",
    ] {
        assert!(
            !covers("net:a.com/r/**", &request(&format!("GET a.com/r/{rest}")), Narrow),
            "{rest}"
        );
    }
}

#[test]
fn a_deny_holds_for_every_reading_of_a_path() {
    let paths = [
        "admin",
        "admin/",
        "ADMIN/x",
        "//admin//x",
        "%61dmin/x",
        "%2561dmin/x",
        "admin%2Fx",
        "admin;a=b/x",
        "x/..;/admin/x",
        "x/..%2Fadmin/x",
        "x%2F%2F..%2Fadmin",
        "admin./x",
        "admin%20/x",
        "admin%5Cx",
        "admin%3Fx",
        "admin%00x",
    ];
    for path in paths {
        assert!(
            covers("net:a.com/admin/**", &request(&format!("GET a.com:8443/{path}")), Broad),
            "{path}"
        );
    }
    for path in ["administrator", "x/admin", "x?/admin/"] {
        assert!(
            !covers("net:a.com/admin/**", &request(&format!("GET a.com/{path}")), Broad),
            "{path}"
        );
    }
    assert!(covers("net:a.com/*", &request("GET a.com/a/b"), Broad));
}

#[test]
fn a_pattern_with_a_method_or_a_path_covers_no_lookup() {
    for reading in [Narrow, Broad] {
        assert!(
            ["net:GET a.com", "net:a.com/"]
                .iter()
                .all(|it| !covers(it, &read("https://a.com"), reading))
        );
    }
}

#[test]
fn a_send_is_covered_by_where_it_goes() {
    let send = |by| {
        Action::Send(SendTarget {
            by: Box::new(by),
            files: Vec::new(),
        })
    };
    let call = || {
        Action::Mcp(crate::CallTarget {
            path: "s/t".parse().unwrap(),
            arguments: Vec::new(),
        })
    };
    assert!(covers("send:a.com", &send(request("GET a.com/x")), Narrow));
    assert!(!covers("send:POST a.com", &send(request("GET a.com/x")), Narrow));
    assert!(!covers("net:a.com", &send(request("GET a.com/x")), Narrow));
    assert!(covers("send:mcp:s/*", &send(call()), Narrow));
    assert!(covers("send:*", &send(call()), Broad) && !covers("send:*", &send(call()), Narrow));
}

#[test]
fn a_bad_pattern_is_answered_with_what_was_meant() {
    for (pattern, meant) in [
        ("file-read:a", "`read:`"),
        ("file_read:a", "`read:`"),
        ("reed:a", "`read:`"),
        ("write:a", "`file:`"),
        ("files:a", "`file:`"),
        ("net_read:a.com", "`net-read:`"),
        ("http:a.com", "`net:`"),
        ("private:a", "--private"),
        ("net:GET https://a.com/x/", "`GET a.com/x`"),
        ("net:DELETE", "`DELETE *`"),
        ("net:get, post", "`GET,POST *`"),
        ("send:put/x", "`PUT *`"),
        ("net:a.com DELETE", "`DELETE a.com`"),
        ("net:a.com/x put,delete", "`PUT,DELETE a.com/x`"),
        ("net:a.com/a, b.com/b", "one host and one path"),
        ("net:a.com/x?*", "`/x`"),
        ("net:GET 127.0.0.1/8", "range of addresses"),
        ("net:10.0.0.0/255.0.0.0", "range of addresses"),
        ("net:fe80::/10", "range of addresses"),
        ("net:DELET *", "`delete`"),
        ("net-read:POST a.com", "`net:POST a.com`"),
        ("net:a.com/search?q=*", "`/search`"),
    ] {
        let error = pattern.parse::<Pattern>().unwrap_err();
        assert!(error.contains(meant), "{pattern}: {error}");
    }
}

#[test]
fn what_looks_like_a_mistake_has_a_spelling_that_is_read_back() {
    for (pattern, action) in [
        ("net:head.", "GET head/"),
        ("net:10.0.0.1/%38", "GET 10.0.0.1/8"),
        ("net:10.0.0.1:81/8", "GET 10.0.0.1:81/8"),
        ("net:a.com/x{?}y", "GET a.com/x-y"),
        ("net:a.com/v?/x?.json", "GET a.com/v1/x2.json"),
    ] {
        assert!(covers(pattern, &request(action), Narrow), "{pattern}");
        assert_eq!(pattern.parse::<Pattern>().unwrap().to_string(), pattern);
    }
}

#[test]
fn one_pattern_includes_another_only_if_it_covers_all_of_it() {
    for (wide, narrow, expected) in [
        ("*.a.com", "GET api.a.com/x", true),
        ("GET,PUT a.com", "GET a.com/x/**", true),
        ("GET a.com", "a.com", false),
        ("a.com/x/**", "a.com/x/y/*", true),
        ("a.com/x/**", "a.com", false),
        ("a.com/x/*", "a.com/x/**", false),
        ("a.com/x/*", "a.com/x/y", true),
    ] {
        let [wide_one, narrow_one] = [wide, narrow].map(|text| text.parse::<NetPattern>().unwrap());
        assert_eq!(wide_one.includes(&narrow_one), expected, "{wide} {narrow}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_pattern_for_many_paths_covers_each(paths in prop::collection::vec("([ab,*{]{1,2}/){0,3}[ab,*{]{1,2}", 1..20)) {
        let mut cover = Cover::default();
        paths.iter().for_each(|path| cover.add(&path.parse().unwrap(), false));
        let pattern = Pattern::File(cover.pattern()).to_string();
        prop_assert!(paths.iter().all(|path| covers(&pattern, &file(path), Narrow)), "{}", pattern);
    }

    #[test]
    fn the_pattern_around_a_request_covers_it(path in "(/([a*é;=. ]|%2[0-9A-F]|%3F){0,3}){1,3}") {
        let action = request(&format!("PUT a.com{path}"));
        if let Some(pattern) = Pattern::around_path(&action) {
            prop_assert!(covers(&pattern.to_string(), &action, Narrow), "{}", pattern);
        }
    }

    #[test]
    fn the_quick_test_never_rules_out_a_match(glob in r"([aB.]|\*|\*\*|\?|/|\[a\]|\{a,b\}){1,6}", path in "[aAb.]{1,3}(/[aAb]{1,2}){0,2}") {
        if let (Ok(paths), Ok(path)) = (glob.parse::<PathPattern>(), path.parse::<RelativePath>()) {
            prop_assert!(!paths.covers_or_holds(&path, Broad) || paths.could_match_in(&Haystack::new(path.to_string())));
        }
    }
}
