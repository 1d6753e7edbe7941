//! One ICMP echo.

#![expect(clippy::disallowed_types, reason = "it owns the ICMP socket")]

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use nocturn_tool::{Code, ToolError};
use socket2::{Domain, Protocol, Socket, Type};
use tokio::net::UdpSocket;

use crate::Requester;
use crate::route::Route;

const TIMEOUT: Duration = Duration::from_secs(3);

impl Requester<'_> {
    /// Pings `host`, and returns the address that answered and how long that took.
    pub async fn ping(&self, host: &str) -> Result<(IpAddr, Duration), ToolError> {
        let route = Route::to(self.scanned_host(host)?, self).await?;
        let failed = |reason: &str| Code::Failed.because(format!("cannot ping {}: {reason}", route.endpoint()));
        let address = route.addresses().iter().min_by_key(|address| address.is_ipv6());
        let address = *address.ok_or_else(|| failed("it has no address, and a ping cannot go through a proxy"))?;
        let socket = open(address).map_err(|error| match error.kind() {
            ErrorKind::PermissionDenied => failed(
                "this system does not let your user send ICMP; on Linux, an administrator can allow it with \
                 `sysctl net.ipv4.ping_group_range='0 2147483647'`",
            ),
            _ => failed(&error.to_string()),
        })?;
        let answer = tokio::time::timeout(TIMEOUT, echo(&socket, address)).await;
        let answer = answer.map_err(|_| failed(&format!("no answer came within {TIMEOUT:?}")))?;
        Ok((address, answer.map_err(|error| failed(&error.to_string()))?))
    }
}

/// A datagram ICMP socket, which needs no privilege and can send nothing but echo requests.
fn open(address: IpAddr) -> io::Result<UdpSocket> {
    let (domain, protocol) = if address.is_ipv4() {
        (Domain::IPV4, Protocol::ICMPV4)
    } else {
        (Domain::IPV6, Protocol::ICMPV6)
    };
    let socket = Socket::new(domain, Type::DGRAM, Some(protocol))?;
    socket.set_nonblocking(true)?;
    socket.connect(&SocketAddr::new(address, 0).into())?;
    UdpSocket::from_std(socket.into())
}

async fn echo(socket: &UdpSocket, address: IpAddr) -> io::Result<Duration> {
    let (request_type, reply_type) = if address.is_ipv4() { (8, 0) } else { (128, 129) };
    let token = uuid::Uuid::new_v4().into_bytes();
    let request = packet(request_type, &token);
    let sent = Instant::now();
    let mut received = [0; 512];
    socket.send(&request).await?;
    loop {
        let length = socket.recv(&mut received).await?;
        // Counted from the end, because macOS leaves the IP header in front.
        let reply = length
            .checked_sub(request.len())
            .and_then(|start| received.get(start..length));
        if reply.is_some_and(|reply| reply.starts_with(&[reply_type]) && reply.ends_with(&token)) {
            return Ok(sent.elapsed());
        }
    }
}

/// An echo message as in RFC 792: type, code, checksum, identifier, sequence number and data.
fn packet(kind: u8, data: &[u8; 16]) -> Vec<u8> {
    let with = |checksum: u16| [[kind, 0].as_slice(), &checksum.to_be_bytes(), &[0, 0, 0, 1], data].concat();
    let sum: u32 = with(0)
        .as_chunks()
        .0
        .iter()
        .map(|word| u32::from(u16::from_be_bytes(*word)))
        .sum();
    let fold = |sum: u32| (sum & 0xffff) + (sum >> 16);
    with(!(fold(fold(sum)) as u16))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_echo_request_carries_the_internet_checksum() {
        assert_eq!(packet(8, &[0; 16])[..8], [8, 0, 0xf7, 0xfe, 0, 0, 0, 1]);
        // In ones' complement, a word of all ones adds nothing.
        assert_eq!(packet(8, &[0xff; 16])[2..4], [0xf7, 0xfe]);
    }
}
