//! A port on this machine to which a browser is sent back at the end of a login.

#![expect(clippy::disallowed_types, reason = "it owns that port")]

use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use url::Url;

const LONGEST_HEAD: u64 = 64 << 10;

/// Browsers open connections that they never use.
const PATIENCE: Duration = Duration::from_secs(10);

/// It listens on loopback alone.
pub struct Callback {
    listener: TcpListener,
    url: Url,
}

impl Callback {
    /// Listens on `port`, or on any free one for 0.
    pub async fn listen(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let url = format!("http://{}/callback", listener.local_addr()?)
            .parse()
            .map_err(io::Error::other)?;
        Ok(Self { listener, url })
    }

    /// Where the browser is to be sent.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// The URL of the first request that `is_awaited`. Any other program on this machine can make requests too.
    pub async fn wait(&self, is_awaited: impl Fn(&Url) -> bool) -> io::Result<Url> {
        let mut reading = JoinSet::new();
        loop {
            let read = tokio::select! {
                accepted = self.listener.accept() => {
                    reading.spawn(tokio::time::timeout(PATIENCE, read_target(accepted?.0)));
                    continue;
                }
                Some(read) = reading.join_next() => read,
            };
            let Ok(Ok(Some((target, mut stream)))) = read else {
                continue;
            };
            let url = self.url.join(&target).ok().filter(&is_awaited);
            let (status, words) = match url {
                Some(_) => ("200 OK", "You can close this page, and go back to nocturn."),
                None => ("404 Not Found", "This is not the answer to nocturn's login."),
            };
            let head = format!("HTTP/1.1 {status}\r\ncontent-type: text/plain\r\nconnection: close\r\n\r\n");
            let _ = stream.write_all((head + words).as_bytes()).await;
            if let Some(url) = url {
                return Ok(url);
            }
        }
    }
}

/// It reads the whole head, or closing the connection would reset it before the browser had the answer.
async fn read_target(mut stream: TcpStream) -> Option<(String, TcpStream)> {
    let mut lines = BufReader::new((&mut stream).take(LONGEST_HEAD)).lines();
    let target = lines.next_line().await.ok()??.split(' ').nth(1)?.to_owned();
    while !lines.next_line().await.ok()??.is_empty() {}
    Some((target, stream))
}
