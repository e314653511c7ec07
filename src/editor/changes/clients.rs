//! Changing clients, and having them send.

use crate::broker::rules;
use crate::broker::stomp::subscription_tag;
use crate::document::{Client, Role};
use crate::editor::{Editor, Item, Request};
use crate::formats::frames;
use crate::topology::{Frame, Kind, Name, NodeId};

impl Editor {
    pub fn change_client(
        &mut self,
        name: &Name,
        change: &dyn Fn(&mut Client),
    ) -> Result<(), String> {
        let Some(mut client) = self.vhost().client(name).map(|it| (**it).clone()) else {
            return Ok(());
        };
        change(&mut client);
        client
            .producer()
            .into_iter()
            .flat_map(|it| &it.messages)
            .try_for_each(rules::check_message)?;
        self.edit(|vhost| {
            vhost.clients.update_all(&|it| {
                if it.name == *name {
                    *it = client.clone()
                }
            })
        });
        Ok(())
    }

    pub(in crate::editor) fn selected_sender(&self) -> Option<&NodeId> {
        self.selected_node().filter(|id| matches!(id.kind, Kind::Producer | Kind::Stomp))
    }

    pub(in crate::editor) fn send_from_selected(&mut self, is_burst: bool) {
        if let Some(name) = self.selected_sender().map(|id| id.name.clone()) {
            self.attempt(|editor| editor.send_from(&name, is_burst));
        }
    }

    pub fn send_from(&mut self, name: &Name, is_burst: bool) -> Result<(), String> {
        let Some(client) = self.vhost().client(name).cloned() else { return Ok(()) };
        self.notice = None;
        self.take_over();
        self.spotlight.take_if(|_| self.followed.is_none());
        match &client.role {
            Role::Producer(it) if it.target.is_none() => Err(format!(
                "{name} has nowhere to send. Drag from its handle to an exchange or a queue."
            )),
            Role::Producer(it) => {
                self.playback.send_from(name, if is_burst { it.burst } else { 1 })
            }
            Role::Stomp(it) if it.send.header("destination").is_none() => {
                self.select([Item::Node(client.id())]);
                self.requests.push(Request::FocusPanel);
                Err(format!("{name} has nowhere to send. Type a destination under “Send to”."))
            }
            Role::Stomp(it) => self.send_frame(name, it.send.clone()),
            Role::Consumer(_) => Ok(()),
        }
    }

    fn send_frame(&mut self, name: &Name, frame: Frame) -> Result<(), String> {
        if !self.playback.is_online(name) {
            return Err(format!("{name} is not connected."));
        }
        self.playback.send_frame(name, frame);
        Ok(())
    }

    /// A pasted subscription is saved like any other.
    pub fn send_pasted(&mut self, name: &Name, text: &str) -> Result<(), String> {
        let frame =
            frames::read(text).map_err(|error| format!("The frame was not sent: {error}."))?;
        self.notice = None;
        let saved =
            self.vhost().client(name).and_then(|it| it.stomp()).map(|it| &it.subscriptions[..]);
        let same = saved
            .unwrap_or_default()
            .iter()
            .position(|it| subscription_tag(it) == subscription_tag(&frame));
        if !matches!((&*frame.command, same), ("SUBSCRIBE", None) | ("UNSUBSCRIBE", Some(_))) {
            return self.send_frame(name, frame);
        }
        self.change_client(name, &|client| match (&mut client.role, same) {
            (Role::Stomp(it), Some(at)) => _ = it.subscriptions.remove(at),
            (Role::Stomp(it), None) => it.subscriptions.push(frame.clone()),
            _ => {}
        })
    }
}
