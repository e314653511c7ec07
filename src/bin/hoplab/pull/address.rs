//! The management address, taken apart so that its credentials go nowhere but into one header.
//!
//! No error here quotes the address: in one that is malformed, any part may be the password.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::http::Uri;

const EXAMPLE: &str = "as in http://user:password@host:15672";

pub struct Address {
    /// The scheme, host, port and path prefix. It is safe to print.
    pub base: String,
    user: Option<Vec<u8>>,
    password: Option<Vec<u8>>,
}

impl Address {
    pub fn parse(url: &str) -> Result<Address, String> {
        let (scheme, rest) = url.trim().split_once("://").unwrap_or_default();
        let scheme = scheme.to_ascii_lowercase();
        if scheme.starts_with("amqp") {
            return Err(format!("that is an AMQP address. Give the management's, {EXAMPLE}."));
        }
        if scheme != "http" && scheme != "https" {
            return Err(format!("the address must start with http:// or https://, {EXAMPLE}."));
        }
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        if path.contains('@') {
            return Err(
                "the address has an @ after a /, ? or #. In a password, write those as %2F, \
                        %3F and %23, or put it in HOPLAB_PASSWORD."
                    .into(),
            );
        }
        let (login, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (user, password) = match login.split_once(':') {
            Some((user, password)) => (user, Some(password)),
            None => (login, None),
        };
        let base = format!("{scheme}://{host}{}", prefix(path));
        if !is_host_and_port(host) || base.parse::<Uri>().is_err() {
            return Err(format!("the address has no usable host and port. Write it {EXAMPLE}."));
        }
        let decoded = |text| percent_decode_str(text).collect();
        let user = (!user.is_empty()).then(|| decoded(user));
        Ok(Address { base, user, password: password.map(decoded) })
    }

    /// The value of the `Authorization` header. The environment has what the address lacks.
    pub fn authorization(&self) -> Result<Option<String>, String> {
        let variable = |name| std::env::var(name).ok().filter(|it| !it.is_empty()).map(Vec::from);
        let user = self.user.clone().or_else(|| variable("HOPLAB_USER"));
        let password = self.password.clone().or_else(|| variable("HOPLAB_PASSWORD"));
        match (user, password) {
            (Some(user), Some(password)) => {
                Ok(Some(format!("Basic {}", BASE64_STANDARD.encode([user, password].join(&b':')))))
            }
            (Some(_), None) => Err("there is a user and no password. Set HOPLAB_PASSWORD.".into()),
            (None, Some(_)) => Err("there is a password and no user. Set HOPLAB_USER.".into()),
            (None, None) => Ok(None),
        }
    }
}

/// People paste the address of a page of the management UI, or of the API itself.
fn prefix(path: &str) -> &str {
    let path = path.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    let path = path.strip_suffix("/index.html").unwrap_or(path);
    path.strip_suffix("/api").unwrap_or(path)
}

fn is_host_and_port(text: &str) -> bool {
    match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
        Some((host, port)) => !host.is_empty() && port.parse::<u16>().is_ok(),
        None => !text.is_empty(),
    }
}
