//! One pattern for many paths, which stays short however many there are.

use std::collections::BTreeMap;

use super::PathPattern;
use crate::RelativePath;

/// How many entries of the root a pattern names before it gives up and names all of them.
const MOST_GROUPS: usize = 12;

/// Some paths, each reduced to the deepest folder that it shares with the others under the same entry of the root.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cover {
    groups: BTreeMap<String, Group>,
    is_everything: bool,
}

#[derive(Clone, Debug)]
struct Group {
    top: RelativePath,
    /// Whether `top` is itself one of the paths.
    has_top: bool,
    has_inside: bool,
}

impl Cover {
    /// Adds `path`, or what is in it if it `is_folder`.
    pub(crate) fn add(&mut self, path: &RelativePath, is_folder: bool) {
        let first = path.parts().next().unwrap_or_default();
        let Some(group) = self.groups.get_mut(first) else {
            self.is_everything |= path.is_root() || self.groups.len() >= MOST_GROUPS;
            if !self.is_everything {
                let group = Group {
                    top: path.clone(),
                    has_top: !is_folder,
                    has_inside: is_folder,
                };
                self.groups.insert(first.to_owned(), group);
            }
            return;
        };
        let shared = path.parts().zip(group.top.parts()).take_while(|(a, b)| a == b);
        let top = shared.map(|(part, _)| part).collect::<Vec<_>>().join("/");
        let top = RelativePath::exact(&top).unwrap_or_default();
        *group = Group {
            has_top: group.has_top && top == group.top || !is_folder && top == *path,
            has_inside: group.has_inside || is_folder || top != group.top || top != *path,
            top,
        };
    }

    /// A pattern that covers them all.
    pub(crate) fn pattern(&self) -> PathPattern {
        let of_group = |Group {
                            top,
                            has_top,
                            has_inside,
                        }: &Group| {
            let own = has_top.then(|| PathPattern::exact(top));
            own.into_iter().chain(has_inside.then(|| PathPattern::inside(top)))
        };
        let all: Vec<_> = self.groups.values().flat_map(of_group).collect();
        let everything = || PathPattern::exact(&RelativePath::default());
        match all.as_slice() {
            _ if self.is_everything => everything(),
            [only] => only.clone(),
            _ => {
                // Nothing makes a comma literal inside braces.
                let alternatives: Vec<_> = all.iter().map(|it| it.spelt_out().replace(',', "?")).collect();
                let joined = format!("{{{}}}", alternatives.join(","));
                joined.parse().unwrap_or_else(|_| everything())
            }
        }
    }
}
