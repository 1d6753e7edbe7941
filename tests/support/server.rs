//! A loopback HTTP or HTTPS server that records what it is sent.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// With the query.
    pub path: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
    /// Whether the client has closed the connection while waiting for [`Reply::never`].
    pub abandoned: bool,
}

pub struct Reply {
    status: Option<u16>,
    headers: Vec<u8>,
    body: Vec<u8>,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: Some(status),
            headers: Vec::new(),
            body: body.into(),
        }
    }

    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self::new(200, body)
    }

    pub fn redirect(status: u16, location: &str) -> Self {
        Self::new(status, "").header("Location", location)
    }

    /// Keeps the client waiting until it gives up.
    pub fn never() -> Self {
        Self {
            status: None,
            ..Self::ok("")
        }
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        self.raw_header(name, value.as_bytes())
    }

    pub fn raw_header(mut self, name: &str, value: &[u8]) -> Self {
        self.headers.extend([name.as_bytes(), b": ", value, b"\r\n"].concat());
        self
    }
}

/// It serves until the tests end.
pub struct Server {
    pub port: u16,
    /// For HTTPS, the authority to name in `[net] ca`, as PEM.
    pub ca: Option<String>,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn http(respond: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::start(respond, None)
    }

    /// Its certificate is for `127.0.0.1` alone.
    pub fn https(respond: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(DnType::CommonName, "Test authority");
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let leaf = CertificateParams::new(["127.0.0.1".to_owned()])
            .unwrap()
            .signed_by(&key, &authority)
            .unwrap();
        let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
        #[expect(deprecated, reason = "the host uses ring too")]
        let tls = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let tls = tls
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![leaf.der().clone()], key);
        Self {
            ca: Some(authority.pem()),
            ..Self::start(respond, Some(Arc::new(tls.unwrap())))
        }
    }

    fn start(respond: impl Fn(&Request) -> Reply + Send + Sync + 'static, tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            port: listener.local_addr().unwrap().port(),
            ca: None,
            requests: Arc::default(),
        };
        let requests = server.requests.clone();
        let respond = Arc::new(respond);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let requests = requests.clone();
                let respond = respond.clone();
                let tls = tls.clone();
                std::thread::spawn(move || match tls.map(|tls| ServerConnection::new(tls).unwrap()) {
                    Some(tls) => serve(StreamOwned::new(tls, stream), &requests, &*respond),
                    None => serve(stream, &requests, &*respond),
                });
            }
        });
        server
    }

    /// `127.0.0.1:PORT`, as the gate names it.
    pub fn host(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// The flag that permits any request to it.
    pub fn allow(&self) -> String {
        format!("--allow=net:{}", self.host())
    }

    pub fn url(&self, path: &str) -> String {
        format!(
            "{}://{}{path}",
            if self.ca.is_some() { "https" } else { "http" },
            self.host()
        )
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(stream: impl Read + Write, log: &Mutex<Vec<Request>>, respond: &dyn Fn(&Request) -> Reply) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let request = receive(&mut stream)?;
    let number = {
        let mut log = log.lock().unwrap();
        log.push(request.clone());
        log.len() - 1
    };
    let Reply { status, headers, body } = respond(&request);
    let Some(status) = status else {
        let _ = io::copy(&mut stream, &mut io::sink());
        log.lock().unwrap()[number].abandoned = true;
        return Ok(());
    };
    let head = format!(
        "HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {}\r\n",
        body.len()
    );
    let stream = stream.get_mut();
    stream.write_all(&[head.as_bytes(), &headers, b"\r\n"].concat())?;
    stream.write_all(if request.method == "HEAD" { &[] } else { &body })?;
    stream.flush()
}

fn receive(stream: &mut impl BufRead) -> io::Result<Request> {
    let mut lines = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    let [method, path, _] = first.split(' ').collect::<Vec<_>>()[..] else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let header = |line: String| {
        line.split_once(':')
            .map(|(name, value)| (name.to_lowercase(), value.trim().into()))
    };
    let headers: BTreeMap<String, String> = lines.filter_map(header).collect();
    let mut body = vec![
        0;
        headers
            .get("content-length")
            .map_or(0, |length| length.parse().unwrap())
    ];
    stream.read_exact(&mut body)?;
    Ok(Request {
        method: method.to_owned(),
        path: path.to_owned(),
        headers,
        body,
        abandoned: false,
    })
}
