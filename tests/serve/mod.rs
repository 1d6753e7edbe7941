//! `nocturn serve`: who gets in, what the page may do, and the page itself in a browser.

mod access;
mod api;
mod browser;
mod clients;
pub mod mcp;
mod starting;
mod tokens;

use crate::support::{Response, Served, Value, json};

/// Stands in for an open page.
struct Page<'a> {
    served: &'a Served,
    stream: Response,
}

impl<'a> Page<'a> {
    fn open(served: &'a Served) -> Self {
        let stream = served.api("GET /api/questions");
        assert_eq!(stream.status, 200);
        Self { served, stream }
    }

    /// Reads on until this many questions are waiting.
    fn waiting(&mut self, count: usize) -> Vec<Value> {
        crate::support::wait_for("questions", || match self.stream.event() {
            Some(event) => event["questions"].as_array().filter(|all| all.len() == count).cloned(),
            None => {
                *self = Self::open(self.served);
                None
            }
        })
    }

    fn post(&self, token: &str, question: &Value, body: Value) -> Response {
        self.served.send_as(
            token,
            &format!("POST /api/questions/{}", question["id"].as_str().unwrap()),
            &[],
            body,
        )
    }

    fn answer(&self, question: &Value, choice: &str) -> Response {
        self.post(&self.served.approver, question, json!({ "choice": choice }))
    }
}
