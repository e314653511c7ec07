//! Addresses, credentials, TLS, and hosts that are no broker.

use super::mock::{Mock, recording, reply};
use super::{LOGIN, PASSWORD, TOKEN, fails, pull, pull_with};
use rcgen::{BasicConstraints, CertificateParams, IsCa, Issuer, KeyPair};
use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;

#[test]
fn it_only_gets_and_takes_credentials_from_the_address_or_the_environment() {
    let (broker, proxy) = (Mock::recorded("4.2.5"), Mock::recorded("4.2.5"));
    let host = format!("127.0.0.1:{}", broker.port);
    let by_proxy = format!("http://127.0.0.1:{}", proxy.port);
    for (url, user, password) in [
        (broker.url(), "other", "other"),
        (format!("http://{host}"), "watcher", PASSWORD),
        (format!("HTTP://watcher@{host}/"), "", PASSWORD),
    ] {
        let mut variables = vec![("HOPLAB_USER", user), ("HOPLAB_PASSWORD", password)];
        variables.extend(["http_proxy", "HTTP_PROXY", "ALL_PROXY"].map(|it| (it, &*by_proxy)));
        variables.extend([("no_proxy", ""), ("NO_PROXY", "")]);
        assert_eq!(pull_with(&[&url], &variables).0, 0);
    }
    assert!(broker.heard().iter().all(|it| it.starts_with("GET /api/") && it.contains(TOKEN)));
    assert_eq!(proxy.heard(), [""; 0]);
}

#[test]
fn a_path_prefix_is_kept_however_the_address_was_copied() {
    let broker = Mock::start(recording("4.2.5"), "/ops/mq", None, Box::new(|_, _| None));
    for path in ["/ops/mq", "/ops/mq/", "/ops/mq/api/", "/ops/mq/#/queues", "/ops/mq/index.html"] {
        assert_eq!(pull(&[&(broker.url() + path)]).0, 0, "{path}");
    }
    fails(&[&broker.url()], "path prefix");
}

#[test]
fn a_redirect_is_not_followed() {
    let other = Mock::recorded("4.2.5");
    for at in ["overview", "queues/"] {
        let location = format!("Location: {}/api/overview\r\n", other.url());
        let broker =
            Mock::hooked(move |path, _| path.starts_with(at).then(|| reply(302, &location, "")));
        fails(&[&broker.url()], "redirects");
    }
    assert_eq!(other.heard(), [""; 0]);
}

#[test]
fn each_kind_of_bad_answer_has_its_own_error_which_quotes_none_of_it() {
    let echo = format!(r#"{{"reason": "{PASSWORD} {TOKEN}"}}"#);
    for (at, answer, cause) in [
        ("overview", reply(401, "", &echo), "password is wrong"),
        ("overview", reply(401, "", r#"{"reason": "Not management user"}"#), "tag monitoring"),
        ("overview", reply(200, "", "<html>"), "not RabbitMQ's management API"),
        ("overview", reply(200, "", &echo), "not RabbitMQ's management API"),
        ("overview", reply(503, "", &echo), "HTTP 503"),
        ("overview", "AMQP\0\0\x09\x01".into(), "management"),
        ("overview", String::new(), "hung up"),
        ("queues/", reply(401, "", &echo), "set_permissions"),
        ("queues/", reply(200, "", r#"[{"name": "q""#), "is no JSON"),
        ("queues/", reply(200, "", "[1]"), "is not the list"),
        ("queues/", reply(200, "", "[{}]"), "no name"),
        ("queues/", reply(200, "", r#"[{"name": "q", "arguments": 1}]"#), "make no document"),
        ("bindings/", reply(500, "", &echo), "/api/bindings/%2F is HTTP 500"),
    ] {
        let broker = Mock::hooked(move |path, answers| {
            // Else it would tell that `q` has gone.
            answers.get_mut("bindings/%2F").unwrap().1 = serde_json::json!([]);
            path.starts_with(at).then(|| answer.clone())
        });
        fails(&[&broker.url(), "--vhost", "/"], cause);
    }
}

#[test]
fn a_passing_failure_is_asked_again() {
    let mut failures = 0..2;
    let broker = Mock::hooked(move |path, _| {
        (path.starts_with("queues/") && failures.next().is_some()).then(|| reply(500, "", ""))
    });
    assert_eq!(pull(&[&broker.url()]).0, 0);
}

#[test]
fn a_silent_host_and_a_closed_port_end_it() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = silent.local_addr().unwrap();
    fails(&[&format!("http://{LOGIN}@{host}"), "--timeout", "1"], "no answer within 1 s");
    let authority = Authority::new("silent");
    let url = format!("https://{LOGIN}@{host}");
    fails(&[&url, "--timeout", "1", "--ca-cert", &authority.file], "no answer within 1 s");
    drop(silent);
    fails(&[&format!("http://{LOGIN}@{host}")], "cannot connect");
}

#[test]
fn a_malformed_address_is_refused_and_not_quoted() {
    let broker = Mock::recorded("4.2.5");
    let host = format!("127.0.0.1:{}", broker.port);
    for (url, cause) in [
        (format!("{LOGIN}@{host}"), "must start with http://"),
        (format!("amqp://{LOGIN}@{host}"), "AMQP address"),
        (format!("http://{host}/{PASSWORD}@{host}"), "%2F"),
        ("http://127.0.0.1:s3cret".into(), "no usable host and port"),
        (format!("http://{LOGIN}@"), "no usable host and port"),
        (format!("http://watcher@{host}"), "HOPLAB_PASSWORD"),
    ] {
        fails(&[&url], cause);
    }
    fails(&[&broker.url(), &broker.url()], "one address");
    fails(&[&broker.url(), "--ca-cert", "Cargo.toml"], "needs an https://");
    let secure = broker.url().replace("http", "https");
    fails(&[&secure, "--ca-cert", "Cargo.toml"], "Cargo.toml: this is no certificate");
    assert_eq!(broker.heard(), [""; 0]);
}

/// A self-signed certificate for 127.0.0.1 that is marked as a CA's, as OpenSSL makes them.
struct Authority {
    params: CertificateParams,
    key: KeyPair,
    certificate: rcgen::Certificate,
    file: String,
}

impl Authority {
    fn new(name: &str) -> Authority {
        Authority::with(name, "127.0.0.1", 4000)
    }

    fn with(name: &str, host: &str, last_year: i32) -> Authority {
        let mut params = CertificateParams::new([host.to_string()]).unwrap();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        params.distinguished_name.push(rcgen::DnType::CommonName, name);
        let key = KeyPair::generate().unwrap();
        let certificate = params.self_signed(&key).unwrap();
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("pull-{name}.pem"));
        std::fs::write(&file, certificate.pem().replace('\n', "\r\n")).unwrap();
        Authority { params, key, certificate, file: file.display().to_string() }
    }

    fn broker_for(&self, host: &str) -> Mock {
        let (params, key) =
            (CertificateParams::new([host.into()]).unwrap(), KeyPair::generate().unwrap());
        let issuer = Issuer::from_params(&self.params, &self.key);
        secure_broker(&params.signed_by(&key, &issuer).unwrap(), &key)
    }

    fn own_broker(&self) -> Mock {
        secure_broker(&self.certificate, &self.key)
    }
}

fn secure_broker(certificate: &rcgen::Certificate, key: &KeyPair) -> Mock {
    #[allow(deprecated)]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = rustls::ServerConfig::builder_with_provider(provider);
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config
        .with_single_cert(vec![certificate.der().clone()], key.serialize_der().try_into().unwrap());
    Mock::start(recording("4.2.5"), "", Some(Arc::new(config.unwrap())), Box::new(|_, _| None))
}

#[test]
fn tls_is_verified_before_anything_is_sent() {
    let (ours, theirs) = (Authority::new("ours"), Authority::new("theirs"));
    let url = |broker: &Mock| broker.url().replace("http", "https");
    for broker in [ours.broker_for("127.0.0.1"), ours.own_broker()] {
        fails(&[&url(&broker)], "--ca-cert");
        fails(&[&url(&broker), "--ca-cert", &theirs.file], "not from a trusted CA");
        assert_eq!(broker.heard(), [""; 0]);
        assert_eq!(pull(&[&url(&broker), "--ca-cert", &ours.file]).0, 0);
    }
    let misnamed = Authority::with("misnamed", "other.invalid", 4000);
    let expired = Authority::with("expired", "127.0.0.1", 2001);
    for (broker, authority, cause) in [
        (ours.broker_for("other.invalid"), &ours, "not valid for name"),
        (misnamed.own_broker(), &misnamed, "not valid for name"),
        (expired.own_broker(), &expired, "expired"),
    ] {
        fails(&[&url(&broker), "--ca-cert", &authority.file], cause);
        assert_eq!(broker.heard(), [""; 0]);
    }
}
