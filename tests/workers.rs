//! Limits, the compile cache, and the lives of worker processes.

use std::time::Duration;

use crate::support::{Scratch, embedded, json};

const SPIN: &str = "for (;;);";

#[test]
fn the_deadline_ends_a_script_and_keeps_what_it_printed() {
    let outcome = Scratch::new().js(&format!("print('before'); {SPIN}"), &["--timeout", "3s"]);
    assert_eq!(
        outcome.fails(4, "limit of 3s; raise it with --timeout").stdout,
        "before\n"
    );
}

#[test]
fn a_script_never_holds_more_than_the_memory_limit() {
    let hoard = "for (const all = []; ; print(all.length)) all.push(new Uint8Array(1 << 20).fill(1))";
    let outcome = Scratch::new().js(hoard, &["--memory", "32MiB"]);
    let mebibytes = outcome.fails(4, "--memory").stdout.lines().count();
    assert!((16..32).contains(&mebibytes), "{mebibytes}");
}

#[test]
fn a_manifest_lowers_the_limits_and_cannot_raise_them() {
    let scratch = Scratch::new();
    scratch.plugin(
        "brief",
        "limits = { timeout = '200ms' }",
        &format!("() => {{ {SPIN} }}"),
    );
    scratch
        .call_plugin("brief", &[])
        .fails(4, "limit of 200ms; its manifest sets that limit");
    scratch
        .call_plugin("brief", &["--timeout", "100ms"])
        .fails(4, "limit of 100ms; raise it with --timeout");
    scratch.plugin(
        "greedy",
        "limits = { memory = '1GiB' }",
        "() => new Uint8Array(200 << 20).length",
    );
    scratch.call_plugin("greedy", &[]).fails(4, "limit of 128");
}

#[test]
fn limits_come_from_the_config_unless_a_flag_sets_them() {
    let scratch = Scratch::new();
    scratch.configure("[limits]\ntimeout = '200ms'");
    scratch.js(SPIN, &[]).fails(4, "200ms");
    scratch.js(SPIN, &["--timeout", "100ms"]).fails(4, "100ms");
}

#[test]
fn endless_printing_stops_at_the_output_limit() {
    let outcome = Scratch::new().js(
        "for (const line = 'x'.repeat(1 << 16); ; ) print(line)",
        &["--timeout", "2m"],
    );
    assert!((15 << 20..=16 << 20).contains(&outcome.fails(4, "limit of 16").stdout.len()));
}

#[test]
fn a_result_over_the_limit_is_refused_whole() {
    let scratch = Scratch::new();
    scratch.plugin("wordy", "", "() => 'x'.repeat((16 << 20) + 1)");
    assert_eq!(
        scratch
            .call_plugin("wordy", &["--timeout", "2m"])
            .fails(4, "limit of 16")
            .stdout,
        ""
    );
}

#[test]
fn a_request_over_the_limit_is_an_error_that_a_script_can_catch() {
    let code = "try { nocturn.call('file_stat', { path: 'x'.repeat(16 << 20) }) } catch (e) { print(e.code) }";
    assert_eq!(
        Scratch::new().js(code, &["--timeout", "2m", "--memory", "256MiB"]).ok(),
        "too_large\n"
    );
}

#[test]
fn only_the_first_compile_shows_progress_and_a_damaged_cache_is_no_obstacle() {
    let scratch = Scratch::new();
    scratch.write("empty.wat", r#"(module (func (export "run")))"#);
    let progress = || {
        let call = scratch.nocturn(&["call", "--plugin", "empty.wat", "run"]);
        let outcome = call.env("XDG_CACHE_HOME", scratch.path("home/cache")).run();
        assert_eq!(outcome.ok(), "");
        outcome.progress
    };
    assert_eq!(progress().len(), 1);
    // A kernel without Landlock is the exception.
    assert!(progress().iter().all(|line| line.contains("cannot be cached")));
    for file in walkdir::WalkDir::new(scratch.path("home"))
        .into_iter()
        .flatten()
        .filter(|it| it.path().is_file())
    {
        std::fs::write(file.path(), "damaged").unwrap();
    }
    progress();
}

#[test]
fn a_javascript_engine_that_is_cut_short_in_the_cache_is_compiled_again_and_replaced() {
    let scratch = Scratch::new();
    let run = || {
        scratch
            .nocturn(&["run", "-e", "print(1)"])
            .env("XDG_CACHE_HOME", scratch.path("home/cache"))
            .run()
    };
    run().ok();
    let mut files = walkdir::WalkDir::new(scratch.path("home/cache")).into_iter().flatten();
    let engine = files
        .find(|file| file.file_name() == "interpreter.cwasm")
        .unwrap()
        .into_path();
    let whole = std::fs::read(&engine).unwrap();
    std::fs::write(&engine, &whole[..whole.len() / 2]).unwrap();
    assert_eq!(run().ok(), "1\n");
    assert_eq!(std::fs::read(&engine).unwrap().len(), whole.len());
}

#[test]
fn the_deadline_stands_still_while_a_human_decides() {
    embedded(async |scratch| {
        let slow = async |_| {
            tokio::time::sleep(Duration::from_secs(6)).await;
            nocturn::Answer::Once
        };
        let workspace = scratch
            .builder()
            .timeout(Duration::from_secs(4))
            .approver(slow)
            .open()
            .unwrap();
        let script = format!("await nocturn.fs.writeFile('a', 'b'); print('resumed'); {SPIN}");
        let error = workspace.run_script(&script).await.unwrap_err();
        assert!(error.is_limit() && error.to_string().ends_with("resumed\n"), "{error}");
    });
}

#[test]
fn a_guest_at_its_deadline_takes_no_other_with_it() {
    embedded(async |scratch| {
        let spin = scratch.plugin("spin", "limits = { timeout = '200ms' }", &format!("() => {{ {SPIN} }}"));
        let workspace = scratch.builder().open().unwrap();
        let patient = workspace.run_script("while (!(await nocturn.fs.stat('done')).exists); print('alive')");
        let doomed = async {
            assert!(workspace.call_plugin(&spin, "run", "{}").await.unwrap_err().is_limit());
            scratch.put("done", "");
        };
        assert_eq!(tokio::join!(patient, doomed).0.unwrap(), "alive\n");
    });
}

#[test]
fn time_now_is_the_real_time_in_the_users_zone() {
    let before = jiff::Timestamp::now().as_second();
    let now = Scratch::new()
        .nocturn(&["call", "time_now"])
        .env("TZ", "IST-5:30")
        .run()
        .json();
    let unix = now["unix"].as_i64().unwrap();
    assert!((before..=jiff::Timestamp::now().as_second()).contains(&unix));
    for form in ["iso", "utc"] {
        assert_eq!(
            now[form]
                .as_str()
                .unwrap()
                .parse::<jiff::Timestamp>()
                .unwrap()
                .as_second(),
            unix
        );
    }
    assert_eq!(now["offset_seconds"], json!(19_800));
    assert!(
        now["iso"].as_str().unwrap().ends_with("+05:30") && now["timezone"].is_string(),
        "{now}"
    );
}

/// These watch processes through `/proc`.
#[cfg(target_os = "linux")]
mod processes {
    use std::fs;
    use std::io::{BufRead, BufReader};
    use std::process::Child;

    use rustix::process::{Pid, Signal, kill_process};

    use super::SPIN;
    use crate::support::{Outcome, Reply, Scratch, Server, assert_has, embedded, wait_for};

    /// The parent of a process that is still running.
    fn parent(process: u32) -> Option<u32> {
        let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        (fields.next()? != "Z").then(|| fields.next()?.parse().ok())?
    }

    fn workers(host: u32) -> Vec<u32> {
        let all = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|it| it.file_name().to_str()?.parse().ok());
        all.filter(|process| parent(*process) == Some(host)).collect()
    }

    fn own_workers() -> Vec<u32> {
        workers(std::process::id())
    }

    fn wait_for_end(worker: u32) {
        wait_for("the worker to end", || parent(worker).is_none().then_some(()));
    }

    /// A host whose guest is busy, and that guest's worker.
    fn busy_host(scratch: &Scratch) -> (Child, u32) {
        let run = scratch.nocturn(&["run", "--timeout", "5m", "-e", &format!("print('busy'); {SPIN}")]);
        let mut host = run.env("SECRET", "hunter2").spawn();
        BufReader::new(host.stdout.as_mut().unwrap())
            .read_line(&mut String::new())
            .unwrap();
        let [worker] = workers(host.id())[..] else {
            panic!("there is not exactly one worker")
        };
        (host, worker)
    }

    #[test]
    fn ctrl_c_ends_the_run_logs_it_and_leaves_no_worker() {
        let scratch = Scratch::new();
        let (host, worker) = busy_host(&scratch);
        kill_process(Pid::from_child(&host), Signal::INT).unwrap();
        assert_eq!(Outcome::of(host).status, 130);
        wait_for_end(worker);
        assert_eq!(scratch.logged(&["outcome", "tool"]), ["cancelled code_run"]);
    }

    #[test]
    fn a_busy_worker_dies_with_a_killed_host() {
        let (mut host, worker) = busy_host(&Scratch::new());
        host.kill().and_then(|()| host.wait()).unwrap();
        wait_for_end(worker);
    }

    #[test]
    fn a_killed_worker_is_a_crash() {
        let scratch = Scratch::new();
        let (host, worker) = busy_host(&scratch);
        kill_process(Pid::from_raw(worker.cast_signed()).unwrap(), Signal::KILL).unwrap();
        Outcome::of(host).fails(1, "its worker ended");
    }

    #[test]
    fn a_worker_that_dies_before_a_large_result_is_sent_is_a_crash_and_not_a_wait() {
        let scratch = Scratch::new();
        let (answer, told) = std::sync::mpsc::channel();
        let told = std::sync::Mutex::new(told);
        let server = Server::http(move |_| Reply::ok(told.lock().unwrap().recv().unwrap_or(String::new())));
        let code = format!("nocturn.call('http_read', {{ url: '{}' }})", server.url("/"));
        let host = scratch
            .nocturn(&["run", "--timeout=1m", "-e", &code, &server.allow()])
            .spawn();
        wait_for("the request", || server.requests().pop());
        kill_process(
            Pid::from_raw(workers(host.id())[0].cast_signed()).unwrap(),
            Signal::KILL,
        )
        .unwrap();
        answer.send("a".repeat(4 << 20)).unwrap();
        Outcome::of(host).fails(1, "its worker ended");
    }

    #[test]
    fn a_worker_has_none_of_the_hosts_environment() {
        let (mut host, worker) = busy_host(&Scratch::new());
        let environment = fs::read_to_string(format!("/proc/{worker}/environ"));
        host.kill().and_then(|()| host.wait()).unwrap();
        match environment {
            Ok(environment) => {
                let names: Vec<_> = environment
                    .split('\0')
                    .filter_map(|it| Some(it.split_once('=')?.0))
                    .collect();
                // glibc may cut the tunables apart where they lie.
                let names: Vec<_> = names.into_iter().filter(|name| !name.starts_with("glibc.")).collect();
                assert_eq!(names, ["EXTISM_ENABLE_WASI_OUTPUT", "GLIBC_TUNABLES"]);
            }
            // A worker is not dumpable, so only a privileged user can look.
            Err(error) => assert_eq!(error.kind(), std::io::ErrorKind::PermissionDenied),
        }
    }

    #[test]
    fn every_thread_of_a_busy_worker_is_filtered_and_has_no_privileges() {
        let (mut host, worker) = busy_host(&Scratch::new());
        let threads = fs::read_dir(format!("/proc/{worker}/task")).unwrap();
        let states: Vec<_> = threads
            .map(|it| fs::read_to_string(it.unwrap().path().join("status")).unwrap())
            .collect();
        let limits = fs::read_to_string(format!("/proc/{worker}/limits")).unwrap();
        host.kill().and_then(|()| host.wait()).unwrap();
        assert!(states.len() > 1);
        for line in ["Seccomp:\t2", "NoNewPrivs:\t1", "CapPrm:\t0000000000000000"] {
            states.iter().for_each(|state| assert_has(state, line));
        }
        let limits = limits.split_whitespace().collect::<Vec<_>>().join(" ");
        for limit in [
            "core file size 0 0",
            "open files 64 64",
            "realtime priority 0 0",
            "data size 2281701376 2281701376",
        ] {
            assert_has(&limits, limit);
        }
    }

    #[test]
    fn a_warm_worker_serves_each_call_in_a_fresh_instance() {
        embedded(async |scratch| {
            let workspace = scratch.builder().open().unwrap();
            let mut seen = Vec::new();
            for _ in 0..3 {
                assert_eq!(
                    workspace
                        .run_script("print(globalThis.n = (globalThis.n ?? 0) + 1)")
                        .await
                        .unwrap(),
                    "1\n"
                );
                seen.extend(own_workers());
            }
            assert_eq!(seen, [seen[0]; 3]);
            drop(workspace);
            wait_for_end(seen[0]);
        });
    }

    #[test]
    fn a_worker_serves_one_caller_and_only_a_few_stay_warm() {
        embedded(async |scratch| {
            let workspace = scratch.builder().open().unwrap();
            for count in 1..=10 {
                workspace
                    .call_plugin(scratch.plugin(&format!("p{count}"), "", "() => 1"), "run", "{}")
                    .await
                    .unwrap();
                wait_for("one worker for each caller", || {
                    (own_workers().len() == count.min(8)).then_some(())
                });
            }
        });
    }

    #[test]
    fn a_worker_that_hit_a_limit_is_thrown_away() {
        embedded(async |scratch| {
            let workspace = scratch.builder().memory(32 << 20).open().unwrap();
            workspace.run_script("").await.unwrap();
            let worker = own_workers()[0];
            assert!(
                workspace
                    .run_script("new Uint8Array(64 << 20)")
                    .await
                    .unwrap_err()
                    .is_limit()
            );
            wait_for_end(worker);
        });
    }
}
