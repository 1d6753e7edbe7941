//! Several skills with one name in one checkout. A copy is skipped, and a different skill gets a name of its own.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use nocturn_support::digest::digest;

use super::search::folder_name;
use super::{Found, SkillDocument, SkillName, Skipped, SourceFolder};

/// The skills among `candidates` that are no copies, sorted by their names, which all differ.
pub(super) fn resolve(mut candidates: Vec<Found>, source: &SourceFolder, skipped: &mut Vec<Skipped>) -> Vec<Found> {
    // The original wins over a link, the one in plain sight over a hidden copy, and the one in a folder of that name
    // over one that has another name to fall back on.
    candidates.sort_by_cached_key(|found| {
        let is_link = source.folder.join(&found.path).is_symlink();
        let is_hidden = found.path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let has_fallback = found.document.name != folders_name(found, source);
        (
            is_link,
            is_hidden,
            has_fallback,
            found.path.iter().count(),
            found.path.clone(),
        )
    });
    let mut originals = HashMap::new();
    let mut named = BTreeMap::<SkillName, Found>::new();
    let mut displaced = Vec::new();
    for found in candidates {
        let SkillDocument {
            name,
            description,
            instructions,
            ..
        } = &found.document;
        match originals.entry(digest(&[
            name.as_bytes(),
            description.as_bytes(),
            instructions.as_bytes(),
        ])) {
            Entry::Vacant(entry) => drop(entry.insert(found.path.display().to_string())),
            Entry::Occupied(original) => {
                skipped.push(Skipped::at(
                    &found.path,
                    source,
                    format!("it repeats {}", original.get()),
                ));
                continue;
            }
        }
        match named.get(name) {
            Some(holder) => displaced.push((holder.path.clone(), found)),
            None => drop(named.insert(name.clone(), found)),
        }
    }
    // These come last, so that none takes a name that another skill has by right.
    for (holder, mut found) in displaced {
        let instead = free_name(&found, &holder, source, &named);
        let clash = format!(
            "{} has the name {} too, so this one is {instead}",
            holder.display(),
            found.document.name
        );
        found.document.deviations.push(clash);
        found.document.name = instead.clone();
        named.insert(instead, found);
    }
    named.into_values().collect()
}

/// Its folder's name, or else its own after that of the nearest folder that `holder` is not in, or else with a number.
fn free_name(found: &Found, holder: &Path, source: &SourceFolder, taken: &BTreeMap<SkillName, Found>) -> SkillName {
    let name = &found.document.name;
    let apart = found
        .path
        .iter()
        .rev()
        .skip(2)
        .filter(|folder| holder.iter().all(|other| other != *folder));
    let qualified = apart.map(|folder| SkillName::normalised(&format!("{}-{name}", folder.display())));
    let numbered = (2_u64..).map(|number| SkillName::normalised(&format!("{name}-{number}")));
    let mut choices = [folders_name(found, source)]
        .into_iter()
        .chain(qualified)
        .chain(numbered);
    choices
        .find(|choice| !taken.contains_key(choice))
        .unwrap_or_else(|| name.clone())
}

fn folders_name(found: &Found, source: &SourceFolder) -> SkillName {
    SkillName::normalised(&folder_name(&source.folder.join(&found.path)))
}
