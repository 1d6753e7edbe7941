//! Cutting secrets out of what passed through an open file.
//!
//! A secret can lie across two reads, so each file's pieces are searched together, once the run is over. They keep their
//! lengths, since a program counts on those.

use std::collections::HashMap;

use nocturn_secrets::{MARK, Secrets};

use super::event::{Ask, Event};

/// Masks the secrets in `events`, each of which comes after the number of its open file. Tells whether there were any.
pub(super) fn mask<'a>(events: impl Iterator<Item = (u64, &'a mut Event)>, secrets: &Secrets) -> bool {
    let mut streams: HashMap<_, Vec<Piece<'_>>> = HashMap::new();
    for (file, event) in events {
        let Event::Exchange {
            by,
            ask: Ask::File { sent, is_masked, .. },
            outcome,
        } = event
        else {
            continue;
        };
        let received = outcome.as_mut().ok().map(|reply| (&mut reply.bytes, None));
        for piece in [(sent, Some(is_masked))].into_iter().chain(received) {
            streams
                .entry((by.clone(), file, piece.1.is_some()))
                .or_default()
                .push(piece);
        }
    }
    let masked = streams.into_values().map(|pieces| mask_stream(pieces, secrets));
    masked.filter(|had_any| *had_any).count() > 0
}

/// Some bytes and, if the guest sent them, where to note that they were changed.
type Piece<'a> = (&'a mut Vec<u8>, Option<&'a mut bool>);

fn mask_stream(pieces: Vec<Piece<'_>>, secrets: &Secrets) -> bool {
    let mut whole = pieces
        .iter()
        .map(|(bytes, _)| bytes.as_slice())
        .collect::<Vec<_>>()
        .concat();
    let places = secrets.places(&whole);
    for place in &places {
        let mask = MARK.bytes().chain(std::iter::repeat(b'*'));
        let secret = whole.get_mut(place.clone()).unwrap_or_default();
        secret.iter_mut().zip(mask).for_each(|(byte, mask)| *byte = mask);
    }
    let mut rest = whole.as_slice();
    for (bytes, is_masked) in pieces {
        let masked = rest.split_off(..bytes.len()).unwrap_or_default();
        if bytes != masked {
            *bytes = masked.to_owned();
            is_masked.into_iter().for_each(|is_masked| *is_masked = true);
        }
    }
    !places.is_empty()
}
