use std::sync::Mutex;
use std::task::{Context, Poll, Waker};

use nocturn_tool::Fault;

use super::*;

impl Transcript for Vec<Message> {
    fn messages(&self) -> &[Message] {
        self
    }

    fn add(&mut self, message: Message) -> Result<(), ToolError> {
        self.push(message);
        Ok(())
    }
}

/// A model that calls each word of the user's as a tool, and then repeats the results.
#[derive(Default)]
struct Parrot {
    called: Mutex<Vec<String>>,
}

#[async_trait]
impl Model for Parrot {
    async fn reply(&self, prompt: Prompt<'_>, _: Show<'_>) -> Result<Reply, ToolError> {
        let call = |name: &str| ToolCall {
            id: name.into(),
            name: name.into(),
            ..ToolCall::default()
        };
        let results = prompt.messages.iter().filter_map(|message| match message {
            Message::Tool { text, .. } => Some(text.as_str()),
            _ => None,
        });
        Ok(match prompt.messages.last().unwrap() {
            Message::User { text } => Reply {
                calls: text.split(' ').map(call).collect(),
                ..Reply::default()
            },
            _ => Reply {
                text: results.collect::<Vec<_>>().join("\n"),
                ..Reply::default()
            },
        })
    }
}

#[async_trait]
impl ToolCaller for Parrot {
    fn offers(&self) -> Vec<Offer> {
        Vec::new()
    }

    async fn call(&self, name: &str, _: &str, _: Size) -> (String, Vec<Attachment>) {
        self.called.lock().unwrap().push(name.into());
        let text = match name {
            "hang" => std::future::pending().await,
            "forbidden" => Code::Denied.because("no").to_guest(),
            _ => name.to_uppercase(),
        };
        (text, Vec::new())
    }
}

/// Takes a turn as far as it goes without waiting, and then drops it.
fn take(parrot: &Parrot, transcript: &mut Vec<Message>, text: &str, steps: u32) -> Poll<Result<String, ToolError>> {
    let budget = Budget {
        steps: steps.try_into().unwrap(),
        result: Size(1000),
        history: Size(1000),
        context: None,
    };
    let turn = Turn {
        model: parrot,
        system: "",
        tools: parrot,
        budget,
        show: &|_| {},
    };
    close_open_calls(transcript).unwrap();
    transcript.push(Message::User { text: text.into() });
    std::pin::pin!(turn.run(transcript)).poll(&mut Context::from_waker(Waker::noop()))
}

#[test]
fn results_go_back_in_order_and_a_denial_is_one_of_them() {
    let said = take(&Parrot::default(), &mut Vec::new(), "a forbidden b", 2);
    assert_eq!(said, Poll::Ready(Ok("A\nerror: denied: no\nB".into())));
}

#[test]
fn the_step_limit_ends_a_turn_with_every_call_answered() {
    let mut transcript = Vec::new();
    let ended = take(&Parrot::default(), &mut transcript, "a", 1);
    assert!(
        matches!(
            ended,
            Poll::Ready(Err(ToolError {
                fault: Fault::Limit,
                ..
            }))
        ),
        "{ended:?}"
    );
    assert_eq!(
        transcript.last(),
        Some(&Message::Tool {
            id: "a".into(),
            text: "A".into(),
            attachments: Vec::new(),
        })
    );
}

#[test]
fn after_a_cancelled_turn_no_call_is_run_again_and_the_model_is_told_which_may_have_run() {
    let parrot = Parrot::default();
    let mut transcript = Vec::new();
    assert!(take(&parrot, &mut transcript, "a hang b", 2).is_pending());
    let Poll::Ready(Ok(said)) = take(&parrot, &mut transcript, "c", 2) else {
        panic!("it did not answer")
    };
    let ["A", during, before, "C"] = said.lines().collect::<Vec<_>>()[..] else {
        panic!("{said}")
    };
    assert!(
        during.contains("may or may not") && before.contains("before this call"),
        "{said}"
    );
    assert_eq!(*parrot.called.lock().unwrap(), ["a", "hang", "c"]);
}
