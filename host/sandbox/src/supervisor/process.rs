//! One worker process, seen from the host. Every frame from it is bounded, and none is believed beyond its own call.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream as BlockingStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

use futures_util::StreamExt;
use nocturn_support::process::{Command, Inherit};
use nocturn_support::units::Size;
use rustix::process::Signal;
use serde::Serialize;
use serde_bytes::ByteBuf;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::net::UnixStream;
use tokio::process::Child;
use tokio_util::codec::{FramedRead, LengthDelimitedCodec};

use super::channel::Channel;
use super::compiler::Compiler;
use super::{Host, Stream};
use crate::protocol::{COMPILE_MEMORY, CallReply, Load, MAX_REPORT, ReplyHead, Report, WORKER_ARGUMENTS, encode};
use crate::{Failure, Invocation, MAX_MESSAGE, Output};

/// A running worker. Dropping it kills the process.
#[derive(Debug)]
pub(crate) struct Worker {
    process: Child,
    channel: Frames<Channel>,
    /// The other end is the worker's stderr and, once it has started, its stdout, where WASI output goes. The worker ends when this closes.
    output: UnixStream,
}

impl Worker {
    pub(super) fn spawn(program: &Path) -> io::Result<Self> {
        let (channel, stdin, stdout) = Channel::new()?;
        let (output, stderr) = socket_pair()?;
        let process = Command::new(program, Inherit::Nothing)
            .arg0("nocturn")
            .args(WORKER_ARGUMENTS)
            .env("EXTISM_ENABLE_WASI_OUTPUT", "1")
            // Or glibc hands each large buffer back to the kernel, and the next message faults its pages in again.
            .env(
                "GLIBC_TUNABLES",
                "glibc.malloc.mmap_threshold=4194304:glibc.malloc.trim_threshold=8388608",
            )
            .current_dir("/")
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr)
            .spawn()?;
        Ok(Self {
            process,
            channel: frames(channel),
            output,
        })
    }

    /// This worker, unless something has killed it while it was idle.
    pub(crate) fn if_running(mut self) -> Option<Self> {
        matches!(self.process.try_wait(), Ok(None)).then_some(self)
    }

    /// The frame with which the worker ends a load that went well.
    pub(super) async fn load(&mut self, load: &Load, mut on_compiling: impl FnMut(bool)) -> Result<Report, Failure> {
        self.send(load).await.map_err(|_| no_worker())?;
        loop {
            match receive(&mut self.channel).await.map_err(|_| no_worker())? {
                Some(Report::Compiling { uses_cache }) => on_compiling(uses_cache),
                Some(Report::Done(Err(failure))) => return Err(failure),
                Some(report) => return Ok(report),
                None => break,
            }
        }
        // No guest code has run yet, so this text is the worker's own. Rust reports a failed allocation only so, and
        // then aborts.
        let mut stderr = Vec::new();
        let _ = (&mut self.output).take(1000).read_to_end(&mut stderr).await;
        let stderr = String::from_utf8_lossy(&stderr);
        Err(if stderr.contains("memory allocation") {
            Failure::Compiling(format!("{COMPILE_MEMORY} of memory"))
        } else {
            Failure::Crashed(format!("{} while loading it. {stderr}", self.exit_reason().await))
        })
    }

    pub(super) async fn invoke(
        &mut self,
        invocation: &Invocation,
        host: &dyn Host,
        mut compiler: Option<Compiler<'_>>,
    ) -> Result<Vec<u8>, Failure> {
        self.send(invocation).await?;
        let mut printer = Printer { host, printed: 0 };
        let mut piece = vec![0; 8192];
        let is_interpreter = compiler.is_some();
        loop {
            let report = tokio::select! {
                biased;
                Ok(length @ 1..) = self.output.read(&mut piece) => {
                    printer.print(Stream::Wasi, piece.get(..length).unwrap_or_default())?;
                    continue;
                }
                report = receive(&mut self.channel) => report?,
            };
            // What the guest printed before that is in the socket by now, even if the runtime has not yet noticed. An
            // interpreter prints in frames, so it is spared the system call until its worker ends.
            if !is_interpreter || report.is_none() {
                printer.drain(&self.output, &mut piece)?;
            }
            match report {
                Some(Report::Log(level, message)) => printer.print(Stream::Log(level), &message)?,
                Some(Report::Call { function, request }) => {
                    let reply = host.call(&function, request.as_deref().map(Vec::as_slice)).await;
                    self.reply(reply).await?;
                }
                Some(Report::WasiFile(request)) => self.reply(host.wasi_file(&request).await).await?,
                Some(Report::Compile(input)) => {
                    let compiler = compiler.as_mut().ok_or_else(protocol_violation)?;
                    let reply = match compiler.compile(input.into_vec()).await {
                        Ok(output) => Ok(output),
                        Err(failure @ (Failure::Memory | Failure::Host(_))) => break Err(failure),
                        Err(failure) => Err(format!("its compiler {failure}")),
                    };
                    self.reply(reply).await?;
                }
                Some(Report::Output(to, bytes)) => printer.output(to, &bytes).await?,
                Some(Report::Http { request, body }) => {
                    self.send(&host.http(&request, &body).await.map_err(Failure::Aborted)?)
                        .await?;
                }
                Some(Report::Ambient(wanted)) => {
                    self.send(&ByteBuf::from(
                        host.ambient(wanted).await.ok_or_else(protocol_violation)?,
                    ))
                    .await?;
                }
                Some(Report::Done(Ok(output))) if Size::of(output.len()) > MAX_MESSAGE => break Err(Failure::Output),
                Some(Report::Done(result)) => break result.map(ByteBuf::into_vec),
                Some(Report::Compiling { .. } | Report::Ready(_) | Report::Examined(_)) => {
                    break Err(protocol_violation());
                }
                None => break Err(Failure::Crashed(self.exit_reason().await)),
            }
            host.replied().map_err(Failure::Host)?;
        }
    }

    async fn reply(&mut self, reply: CallReply) -> Result<(), Failure> {
        let head: ReplyHead = reply.as_ref().map(Vec::len).map_err(String::clone);
        self.send(&head).await?;
        self.send_bytes(&reply.unwrap_or_default()).await
    }

    async fn send(&mut self, message: &impl Serialize) -> Result<(), Failure> {
        let frame = encode(message).map_err(|error| Failure::Host(error.to_string()))?;
        self.send_bytes(&frame).await
    }

    async fn send_bytes(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.channel
            .get_mut()
            .send(bytes)
            .await
            .map_err(|_| protocol_violation())
    }

    async fn exit_reason(&mut self) -> String {
        match self.process.wait().await {
            Ok(status)
                if [Signal::SEGV, Signal::BUS]
                    .iter()
                    .any(|signal| status.signal() == Some(signal.as_raw())) =>
            {
                "it corrupted the memory that it shares with Extism".to_owned()
            }
            Ok(status) => format!("its worker ended ({status})"),
            Err(error) => format!("its worker ended ({error})"),
        }
    }
}

/// Passes on what one call prints, up to the limit.
struct Printer<'a> {
    host: &'a dyn Host,
    printed: usize,
}

impl Printer<'_> {
    fn drain(&mut self, output: &UnixStream, piece: &mut [u8]) -> Result<(), Failure> {
        while let Ok(length @ 1..) = rustix::io::read(output, &mut *piece) {
            self.print(Stream::Wasi, piece.get(..length).unwrap_or_default())?;
        }
        Ok(())
    }

    fn print(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), Failure> {
        self.count(bytes)?;
        self.host.print(stream, bytes).map_err(unwritable)
    }

    /// A command's stdout is data, which its host limits. Nothing piles up, because the command waits for its reader.
    async fn output(&mut self, to: Output, bytes: &[u8]) -> Result<(), Failure> {
        if to == Output::Stderr {
            self.count(bytes)?;
        }
        self.host.output(to, bytes).await.map_err(unwritable)
    }

    fn count(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        // An empty log message still becomes a line.
        self.printed += bytes.len().max(1);
        if Size::of(self.printed) > MAX_MESSAGE {
            return Err(Failure::Output);
        }
        Ok(())
    }
}

fn unwritable(error: io::Error) -> Failure {
    Failure::Host(format!("cannot write its output: {error}"))
}

type Frames<R> = FramedRead<R, LengthDelimitedCodec>;

/// What a worker sends, cut into frames of bounded length.
pub fn frames<R: AsyncRead>(channel: R) -> Frames<R> {
    LengthDelimitedCodec::builder()
        .max_frame_length(MAX_REPORT)
        .new_read(channel)
}

/// The next frame, or `None` if the worker is gone.
pub async fn receive(channel: &mut Frames<impl AsyncRead + Unpin>) -> Result<Option<Report>, Failure> {
    match channel.next().await {
        Some(Ok(frame)) => postcard::from_bytes(&frame).map(Some).map_err(|_| protocol_violation()),
        Some(Err(error)) if error.kind() == io::ErrorKind::InvalidData => Err(Failure::Output),
        Some(Err(_)) | None => Ok(None),
    }
}

pub(super) fn protocol_violation() -> Failure {
    Failure::Crashed("its worker broke the protocol".to_owned())
}

fn no_worker() -> Failure {
    let why = "it must be nocturn, or call nocturn::run_worker_if_asked() before it prints anything";
    Failure::Host(format!(
        "the program that was started as a worker does not answer as one; {why}"
    ))
}

fn socket_pair() -> io::Result<(UnixStream, OwnedFd)> {
    let (ours, theirs) = BlockingStream::pair()?;
    ours.set_nonblocking(true)?;
    Ok((UnixStream::from_std(ours)?, theirs.into()))
}
