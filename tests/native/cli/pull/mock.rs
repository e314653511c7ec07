//! A management API on 127.0.0.1 that gives recorded answers, with pages and `columns`.

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

/// The status and the body, by the path after `/api/`.
pub type Answers = BTreeMap<String, (u64, Value)>;

/// It may change the answers before a request is served, or reply with bytes of its own.
pub type Hook = Box<dyn FnMut(&str, &mut Answers) -> Option<String> + Send>;

pub struct Mock {
    pub port: u16,
    /// The head of each request.
    pub requests: Arc<Mutex<Vec<String>>>,
}

pub fn recording(name: &str) -> Answers {
    let lines = crate::support::manual::read(&format!("tests/pull/{name}.jsonl")).lines();
    let parsed = lines.map(|line| serde_json::from_str::<(String, u64, Value)>(line).unwrap());
    parsed.map(|(path, status, body)| (path, (status, body))).collect()
}

pub fn reply(status: u64, more: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status} -\r\n{more}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

impl Mock {
    pub fn recorded(name: &str) -> Mock {
        Mock::serving(recording(name))
    }

    pub fn serving(answers: Answers) -> Mock {
        Mock::start(answers, "", None, Box::new(|_, _| None))
    }

    pub fn hooked(hook: impl FnMut(&str, &mut Answers) -> Option<String> + Send + 'static) -> Mock {
        Mock::start(recording("4.2.5"), "", None, Box::new(hook))
    }

    pub fn start(
        mut answers: Answers,
        prefix: &'static str,
        tls: Option<Arc<rustls::ServerConfig>>,
        mut hook: Hook,
    ) -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Mock { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let requests = mock.requests.clone();
        let mut respond = move |head: String| {
            let target = head.split(' ').nth(1).unwrap_or_default().to_string();
            requests.lock().unwrap().push(head);
            let Some(target) = target.strip_prefix(&format!("{prefix}/api/")) else {
                return reply(404, "", "<h1>Not found</h1>");
            };
            hook(target, &mut answers).unwrap_or_else(|| answer(&answers, target))
        };
        std::thread::spawn(move || {
            for socket in listener.incoming().map(Result::unwrap) {
                match tls.clone().map(|it| rustls::ServerConnection::new(it).unwrap()) {
                    Some(tls) => serve(rustls::StreamOwned::new(tls, socket), &mut respond),
                    None => serve(socket, &mut respond),
                }
            }
        });
        mock
    }

    pub fn url(&self) -> String {
        format!("http://{}@127.0.0.1:{}", super::LOGIN, self.port)
    }

    pub fn heard(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(mut stream: impl Read + Write, respond: &mut dyn FnMut(String) -> String) {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    if !head.is_empty() {
        _ = stream.write_all(respond(head.join("\n")).as_bytes()).and_then(|()| stream.flush());
    }
}

fn answer(answers: &Answers, target: &str) -> String {
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let query: BTreeMap<_, _> = query.split('&').filter_map(|it| it.split_once('=')).collect();
    let one_entry = || {
        let (list, name) = path.rsplit_once('/')?;
        let name = percent_decode_str(name).decode_utf8().unwrap();
        let entries = answers.get(list)?.1.as_array()?;
        Some((200, entries.iter().find(|it| it["name"] == *name)?.clone()))
    };
    let (status, mut body) =
        answers.get(path).cloned().or_else(one_entry).unwrap_or((404, json!({})));
    if let (Some(columns), Some(entries)) = (query.get("columns"), body.as_array_mut()) {
        for entry in entries.iter_mut().filter_map(Value::as_object_mut) {
            entry.retain(|field, _| columns.split(',').any(|column| column == field));
        }
    }
    if let (Some(page), Some(entries)) = (query.get("page"), body.as_array()) {
        let [page, size] = [page, query["page_size"]].map(|it| it.parse::<usize>().unwrap());
        let items = entries.chunks(size).nth(page - 1);
        if size > 500 || page > 1 && items.is_none() {
            return reply(400, "", r#"{"error": "page_out_of_range"}"#);
        }
        let (total, items) = (entries.len(), items.unwrap_or_default());
        body = json!({"items": items, "page_count": total.div_ceil(size), "total_count": total});
    }
    reply(status, "", &body.to_string())
}
