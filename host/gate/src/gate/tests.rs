use std::collections::VecDeque;
use std::path::Path;

use super::*;
use crate::{
    Access, Answer, Change, Endpoint, Flags, Grant, NetTarget, Question, Recall, RelativePath, RootId, Scope,
    WriteTarget,
};

/// Gives these answers in order, and then has nobody to ask.
struct Answers(Mutex<VecDeque<Answer>>);

#[async_trait::async_trait]
impl Approver for Answers {
    async fn ask(&self, _: &Question) -> Option<Answer> {
        tokio::task::yield_now().await;
        self.0.lock().unwrap().pop_front()
    }
}

fn gate(folder: &Path, allow: &[&str], deny: &[&str]) -> Arc<Gate> {
    let patterns = |texts: &[&str]| texts.iter().map(|text| text.parse().unwrap()).collect();
    let policy = Policy::default().with_flags(Flags {
        allow: patterns(allow),
        deny: patterns(deny),
        ..Flags::default()
    });
    Gate::new(
        policy,
        Grants::new(folder.join("grants.json")),
        AuditLog::new(folder.join("audit.jsonl")),
    )
}

fn call(gate: &Arc<Gate>, principal: impl Into<Principal>, answers: &[Answer]) -> Call {
    let run = gate.begin(
        Arc::new(Answers(Mutex::new(answers.iter().copied().collect()))),
        Mark::default(),
    );
    run.call(&Arc::new(principal.into()), "a_tool", None)
}

fn file(path: &str) -> WriteTarget {
    WriteTarget {
        aliases: Default::default(),
        change: Change::Write,
        root: RootId::named("mnt"),
        path: RelativePath::exact(path).unwrap(),
    }
}

fn host(url: &str) -> NetTarget {
    NetTarget::host(Endpoint::of(&url.parse().unwrap()).unwrap(), Access::Read)
}

#[tokio::test]
async fn an_answer_is_remembered_for_as_long_as_it_says() {
    for (answer, in_this_process, in_the_next) in [
        (Answer::Once, false, false),
        (Answer::Remember(Scope::Exact, Recall::Process), true, false),
        (Answer::Remember(Scope::Exact, Recall::Always), true, true),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let this = gate(folder.path(), &[], &[]);
        let next = gate(folder.path(), &[], &[]);
        call(&this, Caller::Direct, &[answer]).check(file("a")).await.unwrap();
        assert_eq!(
            call(&this, Caller::Direct, &[]).check(file("a")).await.is_ok(),
            in_this_process
        );
        assert_eq!(
            call(&next, Caller::Direct, &[]).check(file("a")).await.is_ok(),
            in_the_next
        );
    }
}

#[tokio::test]
async fn a_grant_holds_for_one_caller_under_one_root_and_never_against_a_deny() {
    let folder = tempfile::tempdir().unwrap();
    let gate = gate(folder.path(), &[], &["file:out/key"]);
    let granted = call(&gate, Caller::Direct, &[Answer::Remember(Scope::Wider, Recall::Always)]);
    granted.check(file("out/a")).await.unwrap();
    granted.check(file("out/deep/b")).await.unwrap();
    granted.check(file("out/KEY")).await.unwrap_err();
    granted
        .check(WriteTarget {
            root: RootId::named("/elsewhere"),
            ..file("out/a")
        })
        .await
        .unwrap_err();
    call(&gate, Caller::Plugin("p".into()), &[])
        .check(file("out/a"))
        .await
        .unwrap_err();
}

#[tokio::test]
async fn an_expired_grant_is_neither_honoured_nor_listed() {
    let folder = tempfile::tempdir().unwrap();
    let gate = gate(folder.path(), &[], &[]);
    for (expires, live) in [(Timestamp::MAX, true), (Timestamp::now(), false)] {
        let grant = Grant::new(Caller::Direct, "file:a".parse().unwrap(), "mnt");
        gate.grants()
            .add(Grant {
                expires: Some(expires),
                ..grant
            })
            .unwrap();
        assert_eq!(call(&gate, Caller::Direct, &[]).check(file("a")).await.is_ok(), live);
        assert_eq!(gate.grants().list().unwrap().len(), usize::from(live));
    }
}

#[tokio::test]
async fn an_answer_that_was_not_offered_denies() {
    let folder = tempfile::tempdir().unwrap();
    let gate = gate(folder.path(), &[], &[]);
    let wider = [Answer::Remember(Scope::Wider, Recall::Always)];
    call(&gate, Caller::Direct, &wider)
        .check(host("https://a.com"))
        .await
        .unwrap_err();
    assert_eq!(gate.grants().list().unwrap(), []);
}

#[tokio::test]
async fn one_remembered_answer_settles_the_questions_waiting_behind_it() {
    let folder = tempfile::tempdir().unwrap();
    let answers = [Answer::Remember(Scope::Exact, Recall::Process), Answer::Deny];
    let call = call(&gate(folder.path(), &[], &[]), Caller::Direct, &answers);
    let (first, second) = tokio::join!(call.check(file("a")), call.check(file("a")));
    assert!(first.is_ok() && second.is_ok());
}

/// Never answers.
struct Silent;

#[async_trait::async_trait]
impl Approver for Silent {
    async fn ask(&self, _: &Question) -> Option<Answer> {
        std::future::pending().await
    }
}

#[tokio::test]
async fn a_grant_lets_a_question_go_ahead_of_one_that_it_does_not_cover() {
    let folder = tempfile::tempdir().unwrap();
    let gate = gate(folder.path(), &[], &[]);
    let principal = Arc::new(Caller::Direct.into());
    let waiting = gate
        .begin(Arc::new(Silent), Mark::default())
        .call(&principal, "a_tool", None);
    let granting = call(
        &gate,
        Caller::Direct,
        &[Answer::Remember(Scope::Exact, Recall::Process)],
    );
    let both = async { tokio::try_join!(biased; waiting.check(file("b")), granting.check(file("b"))) };
    tokio::select! {
        biased;
        _ = waiting.check(file("a")) => panic!("nothing covers it"),
        allowed = both => drop(allowed.unwrap()),
    }
}

#[tokio::test]
async fn a_once_or_a_no_settles_only_the_identical_questions_that_were_waiting() {
    for (first, other) in [(Answer::Once, Answer::Deny), (Answer::Deny, Answer::Once)] {
        let folder = tempfile::tempdir().unwrap();
        let call = call(&gate(folder.path(), &[], &[]), Caller::Direct, &[first, other, other]);
        let allows = async |path| call.check(file(path)).await.is_ok();
        // The second `a` of the pair comes after the answer, while the last `a` is still in the queue.
        let twice = async { (allows("a").await, allows("a").await) };
        let yes = first == Answer::Once;
        assert_eq!(
            tokio::join!(biased; twice, allows("b"), allows("a")),
            ((yes, !yes), !yes, yes)
        );
    }
}

#[tokio::test]
async fn hosts_is_a_ceiling_over_rules_and_answers() {
    let folder = tempfile::tempdir().unwrap();
    let principal = Principal {
        ceilings: Ceilings {
            hosts: Some(vec!["*.a.com".parse().unwrap()]),
            ..Ceilings::default()
        },
        ..Caller::Plugin("p".into()).into()
    };
    let call = call(&gate(folder.path(), &["net:*"], &[]), principal, &[Answer::Once]);
    call.check(host("https://api.a.com")).await.unwrap();
    assert!(
        call.check(host("https://b.com"))
            .await
            .unwrap_err()
            .to_string()
            .contains("`hosts`")
    );
}

#[expect(clippy::disallowed_methods, reason = "it damages a real file")]
#[tokio::test]
async fn the_gate_denies_when_it_cannot_read_its_grants_or_write_its_log() {
    for broken in ["grants.json", "audit.jsonl"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join(broken)).unwrap();
        let denial = call(&gate(folder.path(), &[], &[]), Caller::Direct, &[Answer::Once])
            .check(file("a"))
            .await;
        assert!(denial.unwrap_err().to_string().contains(broken));
    }
}

#[tokio::test]
async fn a_call_that_is_dropped_still_ends_with_an_outcome() {
    let folder = tempfile::tempdir().unwrap();
    let gate = gate(folder.path(), &["file:*"], &[]);
    call(&gate, Caller::Direct, &[]).check(file("a")).await.unwrap();
    let lines: Vec<_> = gate
        .audit()
        .entries()
        .unwrap()
        .map(|entry| entry.unwrap())
        .map(|e| (e.by, e.outcome))
        .collect();
    assert_eq!(
        lines,
        [(Some("--allow file:*".into()), None), (None, Some("cancelled".into()))]
    );
}
