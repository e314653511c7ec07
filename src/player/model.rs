//! The contract between state and its views: messages in, effects out.

use super::{ChromeMsg, FocusTarget, Msg, Player};
use crate::form::Commit;
use crate::playback::Tone;
use std::fmt::{Debug, Display};
use std::ops::Deref;

/// Why a message could not be carried out, in words for the user.
///
/// It keeps only the words: a boxed error would bring the `Debug` of every error into the wasm.
#[derive(Debug)]
pub struct Failure(String);

impl<E: Display> From<E> for Failure {
    fn from(cause: E) -> Failure {
        Failure(cause.to_string())
    }
}

/// In place of `Display`, which would clash with the conversion above.
impl Deref for Failure {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The result of handling one message.
pub type Handled = Result<(), Failure>;

/// How much of the page an update has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repaint {
    Nothing,
    Dots,
    Canvas,
    All,
}

/// What is left for the browser to do after a message.
#[derive(Debug)]
pub struct Update<E> {
    pub effects: Vec<E>,
    pub repaint: Repaint,
    /// Why the message was not carried out. The user has not been told.
    pub failure: Option<Failure>,
}

/// The state behind a page: a player, or something that holds one.
pub trait Model: 'static {
    type Msg: Clone + Debug + From<Msg> + From<Commit<Self::Msg>>;
    type Effect;

    /// The only way to change it. A failure is left to the caller.
    fn try_update(&mut self, msg: Self::Msg) -> Update<Self::Effect>;

    /// The player, to be read.
    fn player(&self) -> &Player;

    /// As `try_update`, but the user is told of a failure.
    fn update(&mut self, msg: Self::Msg) -> Update<Self::Effect> {
        let mut update = self.try_update(msg);
        if let Some(cause) = update.failure.take() {
            let notice = Msg::from(ChromeMsg::Notify(Tone::Bad, cause.to_string()));
            update.effects.extend(self.try_update(notice.into()).effects);
            update.repaint = Repaint::All;
        }
        update
    }
}

/// Where a part puts what it wants of other parts. Its messages are handled in order once it is
/// done, each with a fresh scene, until one fails.
pub struct Outbox<M, E> {
    pub messages: Vec<M>,
    pub effects: Vec<E>,
}

impl<M, E> Default for Outbox<M, E> {
    fn default() -> Self {
        Outbox { messages: Vec::new(), effects: Vec::new() }
    }
}

impl<M: From<ChromeMsg>, E> Outbox<M, E> {
    /// Queues a message.
    pub fn send(&mut self, msg: impl Into<M>) {
        self.messages.push(msg.into());
    }

    /// Asks something of the world outside.
    pub fn effect(&mut self, effect: impl Into<E>) {
        self.effects.push(effect.into());
    }

    /// Shows a notice over the canvas.
    pub fn notify(&mut self, tone: Tone, text: impl Into<String>) {
        self.send(ChromeMsg::Notify(tone, text.into()));
    }

    /// Has screen readers say it.
    pub fn announce(&mut self, text: impl Into<String>) {
        self.send(ChromeMsg::Announce(text.into()));
    }

    /// Moves the keyboard's focus.
    pub fn focus(&mut self, target: FocusTarget) {
        self.send(ChromeMsg::Focus(target));
    }
}
