use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use nocturn_gate::{Action, Answer, Approver, Caller, Conclusion, Feedback, Question, Recall, Scope};
use tempfile::tempdir;
use tokio::io::AsyncWriteExt;
use tokio::task::JoinHandle;

use crate::queue::MOST_PENDING;
use crate::relay::MOST_OPEN;
use crate::wire::{Asked, Connection, VERSION};
use crate::{ApprovalQueue, AttachError, Choice, Pending, Receipt, Relay, Unanswerable, sockets};

/// It has no wider step.
fn question() -> Question {
    Question {
        caller: Caller::Direct,
        tool: "notify".to_owned(),
        action: Action::Notify,
        feedback: Feedback::default(),
    }
}

fn ask(workspace: &Path) -> JoinHandle<Option<Answer>> {
    let relay = Relay::new(workspace);
    tokio::spawn(async move {
        let question = question();
        let answer = relay.ask(&question).await;
        question.feedback.conclude(Conclusion::Allowed);
        answer
    })
}

async fn waiting(queue: &ApprovalQueue, count: usize) -> Vec<Pending> {
    queue
        .pending()
        .wait_for(|pending| pending.len() == count)
        .await
        .unwrap()
        .clone()
}

#[tokio::test]
async fn with_no_desk_there_is_nobody_to_ask_and_nothing_is_made() {
    let workspace = tempdir().unwrap();
    assert_eq!(ask(workspace.path()).await.unwrap(), None);
    assert_eq!(fs::read_dir(&workspace).unwrap().count(), 0);
}

#[tokio::test]
async fn an_answer_names_an_offered_choice_once() {
    let workspace = tempdir().unwrap();
    let queue = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let asking = ask(workspace.path());
    let id = waiting(&queue, 1).await.remove(0).id;
    assert_eq!(queue.answer("another", Choice::Once).await, Err(Unanswerable::Gone));
    assert_eq!(
        queue.answer(&id, Choice::WiderAlways).await,
        Err(Unanswerable::NotOffered)
    );
    assert_eq!(queue.answer(&id, Choice::Always).await, Ok(Receipt::Confirmed));
    assert_eq!(queue.answer(&id, Choice::Once).await, Err(Unanswerable::Gone));
    assert_eq!(
        asking.await.unwrap(),
        Some(Answer::Remember(Scope::Exact, Recall::Always))
    );
}

#[tokio::test]
async fn the_asker_takes_nothing_but_an_offered_choice_from_a_desk() {
    for (reply, answer) in [
        ("\"once\"\n", Some(Answer::Once)),
        ("\"wider-always\"\n", Some(Answer::Deny)),
        ("{\"choice\":\"always\",\"pattern\":\"net:*\"}\n", None),
        ("\"once\"", None),
    ] {
        let workspace = tempdir().unwrap();
        let (listener, _) = sockets::listen(workspace.path()).await.unwrap();
        let asking = ask(workspace.path());
        let (mut stream, _) = listener.accept().await.unwrap();
        stream.write_all(reply.as_bytes()).await.unwrap();
        stream.shutdown().await.unwrap();
        assert_eq!(asking.await.unwrap(), answer, "{reply}");
    }
}

#[tokio::test]
async fn of_two_answers_at_once_one_counts_and_the_other_desk_is_told() {
    let workspace = tempdir().unwrap();
    let first = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let asking = ask(workspace.path());
    let at_first = waiting(&first, 1).await.remove(0).id;
    let late = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let at_late = waiting(&late, 1).await.remove(0).id;
    let told = tokio::join!(
        first.answer(&at_first, Choice::Once),
        late.answer(&at_late, Choice::Deny)
    );
    match asking.await.unwrap() {
        Some(Answer::Once) => assert_eq!(told, (Ok(Receipt::Confirmed), Err(Unanswerable::Gone))),
        answer => assert_eq!(
            (answer, told),
            (Some(Answer::Deny), (Err(Unanswerable::Gone), Ok(Receipt::Confirmed)))
        ),
    }
}

#[tokio::test]
async fn a_question_outlives_one_desk_but_not_the_last_or_its_asker() {
    let workspace = tempdir().unwrap();
    let one = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let other = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let cancelled = ask(workspace.path());
    let left = ask(workspace.path());
    tokio::join!(waiting(&one, 2), waiting(&other, 2));
    drop(one);
    cancelled.abort();
    waiting(&other, 1).await;
    assert!(!left.is_finished());
    drop(other);
    assert_eq!(left.await.unwrap(), None);
    assert_eq!(sockets::list(workspace.path()).count(), 0);
}

#[tokio::test]
async fn a_question_waits_for_room_at_a_full_desk_but_not_once_that_has_gone() {
    let workspace = tempdir().unwrap();
    let queue = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let asking: Vec<_> = (0..MOST_PENDING + 2).map(|_| ask(workspace.path())).collect();
    let id = waiting(&queue, MOST_PENDING).await.remove(0).id;
    queue.answer(&id, Choice::Once).await.unwrap();
    waiting(&queue, MOST_PENDING).await;
    assert_eq!(asking.iter().filter(|it| it.is_finished()).count(), 1);
    drop(queue);
    let mut answers = Vec::new();
    for asker in asking {
        answers.extend(asker.await.unwrap());
    }
    assert_eq!(answers, [Answer::Once]);
}

#[tokio::test]
async fn one_relay_leaves_room_at_a_desk_for_the_questions_of_others() {
    let workspace = tempdir().unwrap();
    let queue = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let busy = Arc::new(Relay::new(workspace.path()));
    for relay in std::iter::repeat_n(busy, 2 * MOST_PENDING) {
        tokio::spawn(async move { relay.ask(&question()).await });
    }
    let id = waiting(&queue, MOST_OPEN).await.remove(0).id;
    let _other = ask(workspace.path());
    waiting(&queue, MOST_OPEN + 1).await;
    queue.answer(&id, Choice::Deny).await.unwrap();
    waiting(&queue, MOST_OPEN + 1).await;
}

#[tokio::test]
async fn a_desk_hangs_up_on_a_version_that_it_does_not_know() {
    let workspace = tempdir().unwrap();
    let queue = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let socket = sockets::list(workspace.path()).next().unwrap();
    let mut connection = Connection::new(sockets::connect(workspace.path(), &socket).await.unwrap());
    let asked = Asked {
        version: VERSION + 1,
        process: 1,
        since: jiff::Timestamp::now(),
        prompt: (&question()).into(),
    };
    connection.send(&asked).await.unwrap();
    let mut pending = queue.pending();
    tokio::select! {
        () = connection.ended() => {}
        _ = pending.wait_for(|pending| !pending.is_empty()) => panic!("it was shown"),
    }
}

#[tokio::test]
async fn attaching_makes_the_folder_private_and_clears_only_dead_sockets() {
    let workspace = tempdir().unwrap();
    let (_listening, live) = sockets::listen(workspace.path()).await.unwrap();
    let (_, dead) = sockets::listen(workspace.path()).await.unwrap();
    let folder = live.parent().unwrap();
    fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
    let _desk = ApprovalQueue::attach(workspace.path()).await.unwrap();
    assert_eq!((live.exists(), dead.exists()), (true, false));
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[tokio::test]
async fn only_the_owner_of_the_workspace_attaches_or_is_asked() {
    let workspace = tempdir().unwrap();
    let _desk = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let socket = sockets::list(workspace.path()).next().unwrap();
    assert!(sockets::connect(workspace.path(), &socket).await.is_some());
    // Only root can give a folder away, and CI runs as root.
    if rustix::process::geteuid().is_root() {
        std::os::unix::fs::chown(&workspace, Some(54_321), None).unwrap();
        assert!(matches!(
            ApprovalQueue::attach(workspace.path()).await,
            Err(AttachError::NotOwner(_))
        ));
        assert!(sockets::connect(workspace.path(), &socket).await.is_none());
    }
}

#[tokio::test]
async fn an_asker_that_ends_before_it_concludes_leaves_the_answer_unconfirmed() {
    let workspace = tempdir().unwrap();
    let queue = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let relay = Relay::new(workspace.path());
    tokio::spawn(async move { relay.ask(&question()).await });
    let id = waiting(&queue, 1).await.remove(0).id;
    assert_eq!(queue.answer(&id, Choice::Once).await, Ok(Receipt::Unconfirmed));
}

#[tokio::test]
async fn a_queue_answers_an_asker_of_release_1() {
    let workspace = tempdir().unwrap();
    let queue = ApprovalQueue::attach(workspace.path()).await.unwrap();
    let socket = sockets::list(workspace.path()).next().unwrap();
    let mut connection = Connection::new(sockets::connect(workspace.path(), &socket).await.unwrap());
    let asked = Asked {
        version: 1,
        process: 1,
        since: jiff::Timestamp::now(),
        prompt: (&question()).into(),
    };
    connection.send(&asked).await.unwrap();
    let id = waiting(&queue, 1).await.remove(0).id;
    let asker = async move {
        assert_eq!(connection.receive().await, Some(Choice::Once));
        connection.send(&serde_json::json!({})).await.unwrap();
    };
    let (receipt, ()) = tokio::join!(queue.answer(&id, Choice::Once), asker);
    assert_eq!(receipt, Ok(Receipt::Confirmed));
}

#[tokio::test]
async fn an_asker_takes_the_answer_of_a_queue_of_release_1() {
    #[derive(serde::Deserialize)]
    struct Taken {}

    let workspace = tempdir().unwrap();
    let (listener, _) = sockets::listen(workspace.path()).await.unwrap();
    let asking = ask(workspace.path());
    let mut connection = Connection::new(listener.accept().await.unwrap().0);
    assert_eq!(connection.receive::<Asked>().await.unwrap().version, 1);
    connection.send(&Choice::Once).await.unwrap();
    connection.receive::<Taken>().await.unwrap();
    drop(connection);
    assert_eq!(asking.await.unwrap(), Some(Answer::Once));
}
