//! A consumer that stands for several is run as that many, each on a connection of its own.

use super::{Clients, Playback};
use crate::document::Vhost;
use crate::topology::{Name, Set};

/// How many connections all such consumers may add between them.
pub const MAX_EXTRA_CONNECTIONS: u16 = 2000;

/// The connections of a vhost's clients, in order. A client's first has its name, and the others
/// follow it as "worker #2" and so on.
pub(super) fn connections(vhost: &Vhost) -> Clients {
    let taken: Set<&Name> = vhost.clients.iter().map(|it| &it.name).collect();
    let (mut all, mut room) = (Clients::default(), MAX_EXTRA_CONNECTIONS);
    for client in vhost.clients.iter() {
        all.insert(client.name.clone(), client.clone());
        let extra = client.consumer().map_or(0, |it| it.count.saturating_sub(1)).min(room);
        room -= extra;
        for number in 2..extra + 2 {
            let mut name = Name::from(format!("{} #{number}", client.name));
            while taken.contains(&name) {
                name = format!("{name}'").into();
            }
            all.insert(name, client.clone());
        }
    }
    all
}

impl Playback {
    /// The names of a client's connections.
    pub fn crew(&self, client: &str) -> Vec<&Name> {
        let mut names = Vec::new();
        let mut at = self.clients.get_index_of(client).unwrap_or(self.clients.len());
        while let Some((name, _)) = self.clients.get_index(at).filter(|it| *it.1.name == *client) {
            names.push(name);
            at += 1;
        }
        names
    }

    /// If some of those that a consumer stands for run and others do not: how many run, and why
    /// no more do.
    pub fn shortfall(&self, client: &str) -> Option<(usize, &str)> {
        let wanted = self.clients.get(client)?.consumer()?.count;
        let (mut running, mut why) = (0, "Hoplab runs at most 2,000 further consumers in a vhost.");
        for name in self.crew(client) {
            match self.trouble(name) {
                Some(trouble) => why = trouble,
                None => running += 1,
            }
        }
        (1..wanted.into()).contains(&running).then_some((running, why))
    }
}
