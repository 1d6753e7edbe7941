use std::path::Path;
use std::sync::Arc;

use nocturn_gate::{
    AuditLog, Call, Caller, Flags, Gate, Grants, Mark, Nobody, Policy, RelativePath, RootId, WriteTarget,
};

use super::*;

/// A call at a gate that allows every change, and keeps its files in `folder`.
pub(crate) fn call(folder: &Path) -> Call {
    let policy = Policy::default().with_flags(Flags {
        allow: vec!["file:*".parse().unwrap()],
        ..Flags::default()
    });
    let gate = Gate::new(
        policy,
        Grants::new(folder.join("grants.json")),
        AuditLog::new(folder.join("audit.jsonl")),
    );
    gate.begin(Arc::new(Nobody), Mark::default())
        .call(&Arc::new(Caller::Direct.into()), "a_tool", None)
}

fn target(root: &Root, name: &str) -> WriteTarget {
    WriteTarget {
        root: root.id().clone(),
        path: path(name),
        aliases: Default::default(),
        change: Default::default(),
    }
}

fn path(text: &str) -> RelativePath {
    text.parse().unwrap()
}

#[tokio::test]
async fn a_permit_works_only_under_the_root_that_it_names() {
    let folder = tempfile::tempdir().unwrap();
    let call = call(folder.path());
    let [own, other] =
        ["own", "other"].map(|name| Root::create_ambient(&folder.path().join(name), RootId::named(name)).unwrap());
    std::fs::write(folder.path().join("other/a"), "kept").unwrap();
    let permit = call.check(target(&own, "a")).await.unwrap();
    let reader = |root: &Root| Reader::new(root.clone(), call.view(root.id()));
    reader(&own).replace(&permit, b"new").unwrap();
    let reading = reader(&own).permit_reading("a").unwrap().unwrap();
    assert_eq!(reader(&own).open(&reading).unwrap().read_page(0, None).unwrap(), b"new");
    for root in [other.overlaid(), other] {
        for refused in [
            reader(&root).open(&reading).map(drop),
            Reader::new(root.clone(), call.view(own.id()))
                .look(&path("a"))
                .map(drop),
            reader(&root).replace(&permit, b"x"),
            reader(&root)
                .open_to_write(&permit, None, &Opening::default())
                .map(drop),
            root.remove(&permit),
        ] {
            assert!(refused.unwrap_err().message.ends_with("its permit is for another root"));
        }
    }
    assert_eq!(std::fs::read(folder.path().join("other/a")).unwrap(), b"kept");
}

#[tokio::test]
async fn a_transition_is_performed_only_if_the_permit_covers_all_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let call = call(folder.path());
    let root = Root::create_ambient(&folder.path().join("mnt"), RootId::named("mnt"))
        .unwrap()
        .overlaid();
    for name in ["out/a", "b"] {
        Reader::new(root.clone(), call.view(root.id()))
            .replace(&call.check(target(&root, name)).await.unwrap(), b"x")
            .unwrap();
    }
    let mut pack = Pack::default();
    let transition = root.take_transition(&mut pack).unwrap();
    let perform = |root: &str, names: &[&str]| {
        let permit = call.check_undo(
            names
                .iter()
                .map(|name| RootId::named(root).change(path(name), Default::default()))
                .collect(),
        );
        transition.perform(folder.path(), &pack, &PrivateFiles::default(), &permit.unwrap())
    };
    perform("mnt", &["out/a"]).unwrap_err();
    perform("memory", &["out/a", "b"]).unwrap_err();
    assert_eq!(std::fs::read_dir(folder.path().join("mnt")).unwrap().count(), 0);
    perform("mnt", &["out/a", "b"]).unwrap();
    assert_eq!(std::fs::read(folder.path().join("mnt/out/a")).unwrap(), b"x");
}
