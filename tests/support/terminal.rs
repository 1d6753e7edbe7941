//! A person at a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use super::command::before_exec;
use super::{Outcome, PATIENCE};

pub struct Terminal {
    child: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    screen: Vec<u8>,
    /// How much of the screen `expect` has passed.
    seen: usize,
}

impl Terminal {
    pub(super) fn start(mut command: Command) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let slave = rustix::fs::open(ptsname(&master, []).unwrap(), flags, Mode::empty()).unwrap();
        command.stdout(slave.try_clone().unwrap()).stderr(slave);
        before_exec(&mut command, || {
            rustix::process::ioctl_tiocsctty(rustix::stdio::stderr())
        });
        let keyboard = File::from(master);
        let (send, output) = channel();
        let mut display = keyboard.try_clone().unwrap();
        let mut buffer = [0; 4096];
        std::thread::spawn(move || {
            while let Ok(count @ 1..) = display.read(&mut buffer) {
                let _ = send.send(buffer[..count].to_vec());
            }
        });
        Self {
            child: command.spawn().unwrap(),
            keyboard,
            output,
            screen: Vec::new(),
            seen: 0,
        }
    }

    /// Waits for `text` to appear after whatever was last expected.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        loop {
            if let Some(at) = self.screen[self.seen..]
                .windows(text.len())
                .position(|it| it == text.as_bytes())
            {
                self.seen += at + text.len();
                return self;
            }
            assert!(self.watch(), "it ended without showing {text:?}:\n{}", self.text());
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits for the gate's next question, and answers it.
    #[track_caller]
    pub fn answer(&mut self, line: &str) -> &mut Self {
        self.expect("Allow?").expect("] ").press(&format!("{line}\n"))
    }

    /// Waits for the end. The whole screen is the outcome's `stderr`.
    #[track_caller]
    pub fn finish(&mut self) -> Outcome {
        while self.watch() {}
        Outcome::new(self.child.wait().unwrap().code(), "", &self.text())
    }

    /// Waits for more output, and says whether there was any.
    #[track_caller]
    fn watch(&mut self) -> bool {
        let more = self.output.recv_timeout(PATIENCE);
        assert!(more != Err(RecvTimeoutError::Timeout), "it hangs:\n{}", self.text());
        more.map(|bytes| self.screen.extend(bytes)).is_ok()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.screen).replace("\r\n", "\n")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
