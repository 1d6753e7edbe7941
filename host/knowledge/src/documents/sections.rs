//! Cutting a document into passages.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// In bytes. Small embedding models take 256 to 512 tokens, and some servers refuse more.
const LONGEST_PASSAGE: usize = 1000;
const LONGEST_HEADING: usize = 200;

/// The parser takes up to sixty times the size of what it is given.
const LONGEST_SLICE: usize = 1 << 20;

/// The first `most` passages of a Markdown document, each after the headings that it is under, as in `Garden > Roses`.
pub(super) fn of_markdown<'a>(text: &'a str, most: usize) -> Vec<(String, &'a str)> {
    let mut found = Vec::new();
    let mut trail = Vec::new();
    let mut close = |trail: &[(HeadingLevel, String)], body: &'a str| {
        let titles = trail.iter().map(|(_, title)| title.trim());
        let room = most - found.len();
        found.extend(
            of_text(body)
                .take(room)
                .map(|passage| (Vec::from_iter(titles.clone()).join(" > "), passage)),
        );
    };
    for text in pieces(text, LONGEST_SLICE, &["\n\n", "\n"]) {
        let mut heading = 0..0;
        let mut is_in_heading = false;
        // A heading with nothing at all below it stands for itself.
        let body = |heading: &Range<usize>, end: usize, has_more_below: bool| {
            let body = text
                .get(heading.end..end)
                .filter(|body| has_more_below || !body.trim().is_empty());
            body.or(text.get(heading.clone())).unwrap_or_default()
        };
        for (event, place) in Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    close(
                        &trail,
                        body(
                            &heading,
                            place.start,
                            trail.last().is_some_and(|(above, _)| *above < level),
                        ),
                    );
                    trail.retain(|(above, _)| *above < level);
                    trail.push((level, String::new()));
                    heading = place;
                    is_in_heading = true;
                }
                Event::End(TagEnd::Heading(_)) => is_in_heading = false,
                Event::Text(words) | Event::Code(words) if is_in_heading => add_to_title(&mut trail, &words),
                Event::SoftBreak if is_in_heading => add_to_title(&mut trail, " "),
                _ => {}
            }
        }
        close(&trail, body(&heading, text.len(), false));
    }
    found
}

fn add_to_title(trail: &mut [(HeadingLevel, String)], words: &str) {
    if let Some((_, title)) = trail.last_mut() {
        *title += words
            .split_at(words.floor_char_boundary(LONGEST_HEADING - title.len()))
            .0;
    }
}

/// `text` in pieces that are short enough, cut between paragraphs, or else lines, sentences or words.
pub(super) fn of_text(text: &str) -> impl Iterator<Item = &str> {
    pieces(text, LONGEST_PASSAGE, &["\n\n", "\n", ". ", " "])
}

/// `text` in pieces of at most `longest` bytes, each cut after the first of `gaps` that leaves it a fair length.
fn pieces<'a>(text: &'a str, longest: usize, gaps: &'static [&str]) -> impl Iterator<Item = &'a str> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        let most = rest.split_at(rest.floor_char_boundary(longest)).0;
        let after = |gap: &&str| {
            most.rfind(gap)
                .map(|at| at + gap.len())
                .filter(|end| *end > longest / 4)
        };
        let end = gaps.iter().find_map(after).filter(|_| most.len() < rest.len());
        let (passage, later) = rest.split_at(end.unwrap_or(most.len()));
        rest = later.trim_start();
        Some(passage.trim_end()).filter(|passage| !passage.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn a_passage_has_the_headings_above_it_and_code_holds_none() {
        let text = "first\n# A\n## `b` *c*\none\n```\n# code\n```\n### D\ntwo\n\nE\n-\nthree\n# F\n";
        let expected = [
            ("", "first"),
            ("A > b c", "one\n```\n# code\n```"),
            ("A > b c > D", "two"),
            ("A > E", "three"),
            ("F", "# F"),
        ];
        assert_eq!(
            of_markdown(text, 9),
            expected.map(|(heading, passage)| (heading.to_owned(), passage))
        );
    }

    proptest! {
        #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn passages_are_bounded_and_lose_only_white_space(text in "([a日]{0,700}(| |\\. |\n|\n\n)){0,9}") {
            let passages: Vec<_> = of_text(&text).collect();
            prop_assert!(passages.iter().all(|passage| passage.len() <= LONGEST_PASSAGE));
            let letters = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(letters(&passages.concat()), letters(&text));
        }
    }
}
