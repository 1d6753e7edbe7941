//! The library, as an application uses it.

use std::sync::{Arc, Mutex};

use nocturn::{Answer, Error, Question, Tool, Workspace};
use serde::Deserialize;

use crate::support::{assert_has, embedded};

#[derive(Deserialize)]
struct Division {
    a: u32,
    b: u32,
}

async fn divide(Division { a, b }: Division) -> Result<u32, Error> {
    a.checked_div(b)
        .ok_or_else(|| Error::new("there is no dividing by zero"))
}

#[test]
fn an_applications_tool_serves_scripts_and_no_plugin() {
    embedded(async |scratch| {
        let workspace = scratch.builder().tool("divide", "Divides", divide).open().unwrap();
        let script = "for (const b of [2, 0, 'x']) try { print(nocturn.call('divide', { a: 6, b })) } catch (e) { print(e.code) }";
        assert_eq!(workspace.run_script(script).await.unwrap(), "3\nfailed\ninvalid_args\n");
        let plugin = scratch.plugin("sly", "uses = ['*']", "() => nocturn.call('divide', { a: 1, b: 1 })");
        assert_eq!(
            workspace.call_plugin(plugin, "run", "{}").await.unwrap_err().code(),
            "unknown_tool"
        );
    });
}

#[test]
fn an_applications_approver_is_asked_only_what_no_rule_or_earlier_answer_settles() {
    embedded(async |scratch| {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let record = asked.clone();
        let approver = move |question: Question| {
            let target = question.target();
            record.lock().unwrap().push(format!(
                "{} {} {}:{target}",
                question.caller(),
                question.tool(),
                question.kind()
            ));
            std::future::ready(
                [Answer::Deny, Answer::Once, Answer::WhileOpen, Answer::Always][target.parse::<usize>().unwrap()],
            )
        };
        let workspace = scratch
            .builder()
            .allow("file:4")
            .deny("file:5")
            .approver(approver)
            .open()
            .unwrap();
        let script = "for (const n of '012345') await nocturn.fs.writeFile(n, '').then(() => print(n), () => {})";
        for _ in 0..2 {
            assert_eq!(workspace.run_script(script).await.unwrap(), "1\n2\n3\n4\n");
        }
        assert_eq!(
            *asked.lock().unwrap(),
            [0, 1, 2, 3, 0, 1].map(|n| format!("direct file_write file:{n}"))
        );
        assert_eq!(
            scratch.builder().open().unwrap().run_script(script).await.unwrap(),
            "3\n"
        );
    });
}

#[test]
fn an_error_has_a_code() {
    embedded(async |scratch| {
        let workspace = scratch.builder().open().unwrap();
        for (tool, args, code) in [
            ("nothing", "{}", "unknown_tool"),
            ("file_read", "{}", "invalid_args"),
            ("file_read", r#"{"path": "a"}"#, "not_found"),
            ("file_remove", r#"{"path": "a"}"#, "denied"),
            ("code_run", r#"{"source": "throw 1"}"#, "failed"),
        ] {
            let error = workspace.call(tool, args).await.unwrap_err();
            assert_eq!((error.code(), error.is_limit()), (code, false));
        }
    });
}

#[test]
fn what_is_wrong_with_a_builder_is_reported_when_it_opens() {
    embedded(async |scratch| {
        for (builder, words) in [
            (Workspace::builder(scratch.path("workspace")), "run_worker_if_asked"),
            (scratch.builder().allow("flie:a"), "flie"),
            (scratch.builder().mount(scratch.path("")), "would expose"),
            (scratch.builder().tool("a b", "", divide), "a b"),
            (scratch.builder().tool("a", "", divide).tool("a", "", divide), "already"),
        ] {
            assert_has(&builder.open().unwrap_err().to_string(), words);
        }
        let talker = scratch.builder().worker("echo").open().unwrap();
        assert_has(
            &talker.run_script("").await.unwrap_err().to_string(),
            "does not answer as one",
        );
        let workspace = scratch.builder().worker(scratch.path("missing")).open().unwrap();
        assert_has(
            &workspace.run_script("").await.unwrap_err().to_string(),
            "cannot start a worker",
        );
    });
}

#[test]
fn a_plugins_log_reaches_the_application() {
    embedded(async |scratch| {
        let (send, lines) = std::sync::mpsc::channel();
        let log = move |plugin: &str, line: &str| send.send(format!("{plugin}: {line}")).unwrap();
        let workspace = scratch.builder().on_log(log).open().unwrap();
        let plugin = scratch.plugin("chatty", "", "({ word }) => (console.log('got', word), 'done')");
        assert_eq!(
            workspace.call_plugin(plugin, "run", r#"{"word": "hi"}"#).await.unwrap(),
            "done"
        );
        assert_eq!(lines.try_iter().collect::<Vec<_>>(), ["chatty: got hi"]);
    });
}

#[test]
fn calls_run_side_by_side_and_each_gets_its_own_result() {
    embedded(async |scratch| {
        let barrier = Arc::new(tokio::sync::Barrier::new(4));
        let meet = move |_: serde::de::IgnoredAny| {
            let barrier = barrier.clone();
            async move { Ok(barrier.wait().await.is_leader()) }
        };
        let workspace = scratch
            .builder()
            .tool("meet", "Waits for the others", meet)
            .open()
            .unwrap();
        let start = |n| {
            let workspace = workspace.clone();
            tokio::spawn(async move { workspace.run_script(&format!("nocturn.call('meet'); print({n})")).await })
        };
        for (n, call) in [0, 1, 2, 3].map(start).into_iter().enumerate() {
            assert_eq!(call.await.unwrap().unwrap(), format!("{n}\n"));
        }
    });
}

#[test]
fn a_kept_plugin_keeps_its_state_between_calls_until_its_code_changes() {
    embedded(async |scratch| {
        let workspace = scratch.builder().open().unwrap();
        let counter = |step: u32| format!("() => (globalThis.count = (globalThis.count ?? 0) + {step})");
        for (name, fields, step, counts) in [
            ("fresh", "", 1, ["1", "1"]),
            ("kept", "instance = 'kept'", 1, ["1", "2"]),
            ("kept", "instance = 'kept'", 5, ["5", "10"]),
        ] {
            let plugin = scratch.plugin(name, fields, &counter(step));
            for count in counts {
                assert_eq!(
                    workspace.call_plugin(&plugin, "run", "{}").await.unwrap(),
                    count,
                    "{name}"
                );
            }
        }
    });
}

#[derive(Deserialize)]
struct Mail {
    to: String,
}

#[test]
fn each_user_has_their_own_caller_cage_and_grants_for_a_gated_tool() {
    embedded(async |scratch| {
        let schema = r#"{"type":"object","required":["to"]}"#;
        let mail = || Tool::new("mail", "Sends mail").gated(|mail: &Mail| mail.to.clone());
        let send = async |caller, mail: Mail| Ok(format!("{caller} to {}", mail.to));
        let asked = Arc::new(Mutex::new(Vec::new()));
        let record = asked.clone();
        let approver = move |question: Question| {
            record
                .lock()
                .unwrap()
                .push(format!("{question} {:?}", question.arguments()));
            std::future::ready(if question.caller() == "client:ada" {
                Answer::WhileOpen
            } else {
                Answer::Deny
            })
        };
        let workspace = scratch
            .builder()
            .tool_with(mail().schema(schema), send)
            .approver(approver)
            .open()
            .unwrap();
        let [ada, bob] = ["ada", "bob"].map(|name| workspace.for_client(name).unwrap());
        let args = r#"{"to":"eve"}"#;
        assert_eq!(ada.call("mail", args).await.unwrap(), "client:ada to eve");
        assert_eq!(
            ada.run_script("print(nocturn.call('mail', { to: 'eve' }))")
                .await
                .unwrap(),
            "client:ada to eve\n"
        );
        assert_eq!(bob.call("mail", args).await.unwrap_err().code(), "denied");
        assert_eq!(asked.lock().unwrap().len(), 2);
        assert_has(
            &asked.lock().unwrap()[1],
            r#"client:bob wants mail to call mail/eve ["\"to\": \"eve\""]"#,
        );
        assert_eq!(
            ada.call("mail", r#"{"to":"../x"}"#).await.unwrap_err().code(),
            "invalid_args"
        );
        workspace.set_secret("key", "made-up-value-7").unwrap();
        assert_has(
            &ada.call("mail", r#"{"to":"eve","text":"made-up-value-7"}"#)
                .await
                .unwrap_err()
                .to_string(),
            "secret",
        );

        let caged = ada
            .with_tools(["mail", "code_run"])
            .with_tools(["mail", "code_run", "time_now"]);
        let tools = caged.tools().await;
        assert_eq!(
            Vec::from_iter(tools.iter().map(|tool| tool.name.as_str())),
            ["code_run", "code_types", "mail"]
        );
        assert_eq!(tools[2].schema, schema);
        assert_eq!(
            caged.run_script("nocturn.now()").await.unwrap_err().code(),
            "unknown_tool"
        );
        let plugin = scratch.plugin("p", "uses = ['time_now']", "() => nocturn.now()");
        assert_eq!(
            caged.call_plugin(plugin, "run", "{}").await.unwrap_err().code(),
            "unknown_tool"
        );

        assert!(workspace.for_client("a b").is_err());
        assert!(scratch.builder().tool_with(mail().schema("[]"), send).open().is_err());
    });
}
