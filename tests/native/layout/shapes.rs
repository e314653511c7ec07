//! The shapes of `tests/bench/shapes.py` in the text form, and others that real topologies have.

use crate::support::pick;
use fastrand::Rng;

fn each(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).map(|it| it + "\n").collect()
}

pub fn hub(count: usize) -> String {
    let queues = each(count, |n| format!("queue q{n}\nbind events -> q{n} service{n}.#"));
    format!("exchange events topic\n{queues}")
}

pub fn policies(count: usize) -> String {
    hub(count) + &each(count.div_ceil(10), |n| format!("policy p{n} ^q{}$ max-length=100", 10 * n))
}

pub fn dangling(count: usize) -> String {
    let line = |n| {
        format!(
            "queue orders.service{n}.created\nbind events -> billing.worker{n}.updated service{n}.#"
        )
    };
    format!("exchange events topic\n{}", each(count, line))
}

pub fn retry(count: usize) -> String {
    let pair = |n| {
        format!(
            "queue service{n} x-dead-letter-exchange=retry
            queue service{n}.retry x-dead-letter-exchange=events x-message-ttl=5000
            bind events -> service{n} service{n}.#\nbind retry -> service{n}.retry service{n}.#"
        )
    };
    format!("exchange events topic\nexchange retry topic\n{}", each(count / 2, pair))
}

pub fn types(count: usize) -> String {
    let kinds = 2 * count + 5;
    let endpoint = |n: usize| {
        let own = |name: String| {
            format!("exchange {name} fanout\nqueue {name}\nbind {name} -> (queue) {name}\n")
        };
        let from = |k| {
            format!(
                "bind Shop.Contracts.Events:Type{} -> (exchange) endpoint{n}",
                (3 * n + k) % kinds
            )
        };
        own(format!("endpoint{n}")) + &own(format!("endpoint{n}_error")) + &each(5, from)
    };
    each(kinds, |n| format!("exchange Shop.Contracts.Events:Type{n} fanout"))
        + &each(count / 2, endpoint)
}

pub fn delays(count: usize) -> String {
    let level = |done: usize| {
        let level = count - 1 - done;
        let after = level.checked_sub(1).map_or("delay.done".into(), |it| format!("delay.{it}"));
        let (name, higher) = (format!("delay.{level}"), "*.".repeat(done));
        format!(
            "exchange {name} topic\nqueue {name} x-message-ttl={} x-dead-letter-exchange={after}
            bind {name} -> (queue) {name} {higher}1.#\nbind {name} -> (exchange) {after} {higher}0.#",
            1000_u64 << level.min(27)
        )
    };
    each(count, level)
        + "exchange delay.done topic\nqueue sales\nbind delay.done -> sales \"#.sales\""
}

/// Services that each have an exchange and some queues, and listen to one another.
pub fn services(rng: &mut Rng, count: usize) -> String {
    let service = |n| {
        let queue = |k| {
            let other = if k == 0 { n } else { rng.usize(..count) };
            format!("queue s{n}.inbox{k}\nbind s{other}.events -> s{n}.inbox{k} thing{k}.*")
        };
        format!("exchange s{n}.events topic\n{}", each(3, queue))
    };
    each(count, service)
}

/// A vhost of so many exchanges and queues, with names, keys and settings as people write them.
pub fn lifelike(rng: &mut Rng, nodes: usize) -> String {
    let name = |rng: &mut Rng, number: usize| {
        let words = ["order", "billing", "notification", "eu", "invoice", "Customer", "订单"];
        each(rng.usize(1..4), |_| pick(rng, &words).into()).replace('\n', ".") + &number.to_string()
    };
    let exchanges: Vec<_> = (0..rng.usize(1..=nodes.div_ceil(3))).map(|n| name(rng, n)).collect();
    let mut text = each(exchanges.len(), |n| format!("exchange {} topic", exchanges[n]));
    for number in exchanges.len()..nodes {
        let queue = name(rng, number);
        let dead_letters = format!("x-dead-letter-exchange={}", exchanges[exchanges.len() - 1]);
        let settings =
            pick(rng, &["", "x-queue-type=quorum", "x-message-ttl=30000", &dead_letters]);
        text += &format!("queue {queue} {settings}\n");
        let source = pick(rng, &exchanges);
        for key in 0..pick(rng, &[0, 1, 1, 1, 1, 1, 2, 3]) {
            let source = if rng.usize(..8) == 0 { pick(rng, &exchanges) } else { source.clone() };
            text += &format!("bind {source} -> {queue} {}.#\n", name(rng, key));
        }
    }
    text
}
