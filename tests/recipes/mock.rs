//! A small HTTP server, and the parts of an API that GitHub and GitLab have in common.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;

pub struct Request {
    pub method: String,
    pub path: String,
    query: BTreeMap<String, String>,
    headers: BTreeMap<String, String>,
    body: Vec<u8>,
}

pub enum Response {
    Json(Value),
    Bytes(Vec<u8>),
    Redirect(String),
    Status(u16),
}

pub trait Service: Send + 'static {
    fn answer(&mut self, request: &Request) -> Response;
}

pub struct Mock<S> {
    pub url: String,
    service: Arc<Mutex<S>>,
}

impl<S: Service> Mock<S> {
    pub fn start(service: S) -> Self {
        let (listener, service) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(service)));
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), service: Arc::clone(&service) };
        thread::spawn(move || {
            for stream in listener.incoming().map(Result::unwrap) {
                let request = Request::read(&stream);
                service.lock().answer(&request).write(&stream);
            }
        });
        mock
    }

    pub fn state(&self) -> MutexGuard<'_, S> {
        self.service.lock()
    }
}

impl Request {
    fn read(stream: &TcpStream) -> Self {
        let mut reader = BufReader::new(stream);
        let head = Vec::from_iter(reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        let [method, target, _] = head[0].split(' ').collect::<Vec<_>>()[..] else { panic!("{head:?}") };
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        let headers = head[1..].iter().filter_map(|line| line.split_once(": "));
        let headers = BTreeMap::from_iter(headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())));
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).unwrap();
        let query = pairs.map(|(name, value)| (name.to_owned(), decoded(value))).collect();
        Self { method: method.to_owned(), path: path.to_owned(), query, headers, body }
    }

    pub fn parameter(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    pub fn has_token(&self, token: &str) -> bool {
        self.headers.get("authorization") == Some(&format!("Bearer {token}"))
    }

    /// The field `body` of a JSON request.
    pub fn text(&self) -> String {
        assert_eq!(self.headers["content-type"], "application/json");
        serde_json::from_slice::<Value>(&self.body).unwrap()["body"].as_str().unwrap().to_owned()
    }

    /// The page of `items` that it asks for. A page has `usual` items unless it asks for more, and at most 100.
    pub fn page(&self, items: impl Iterator<Item = Value>, usual: usize) -> Response {
        let size = self.parameter("per_page").parse().unwrap_or(usual).min(100);
        let before = self.parameter("page").parse().unwrap_or(1) - 1;
        Response::Json(items.skip(before * size).take(size).collect())
    }
}

fn decoded(value: &str) -> String {
    let value = value.replace('+', " ");
    let mut parts = value.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

impl Response {
    fn write(self, mut stream: &TcpStream) {
        let (status, header, body) = match self {
            Self::Json(value) => (200, String::new(), value.to_string().into_bytes()),
            Self::Bytes(bytes) => (200, String::new(), bytes),
            Self::Redirect(to) => (302, format!("Location: {to}\r\n"), Vec::new()),
            Self::Status(status) => (status, String::new(), Vec::new()),
        };
        let head = format!("HTTP/1.1 {status} \r\n{header}Content-Length: {}\r\nConnection: close\r\n\r\n", body.len());
        // A client may hang up on an answer that is too large for it.
        _ = stream.write_all(&[head.into_bytes(), body].concat());
    }
}
