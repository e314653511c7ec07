//! How views reach the state: they read it, and send it messages.

use crate::player::{self, Model, Repaint, Update};
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use yew::Callback;

/// A message is handled at once. Drawing, and the effects, follow in a microtask.
pub struct Handle<T: Model>(Rc<Shared<T>>);

struct Shared<T: Model> {
    model: RefCell<T>,
    /// They wait until the page is drawn, since some need what is about to appear.
    effects: RefCell<Vec<T::Effect>>,
    on_change: RefCell<Callback<()>>,
}

impl<T: Model> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Handle(self.0.clone())
    }
}

impl<T: Model> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: Model> Handle<T> {
    /// One that nothing draws yet.
    pub fn new(model: T) -> Self {
        let model = RefCell::new(model);
        Handle(Rc::new(Shared {
            model,
            effects: RefCell::default(),
            on_change: RefCell::default(),
        }))
    }

    /// The state.
    pub fn read(&self) -> Ref<'_, T> {
        self.0.model.borrow()
    }

    /// The user is told if it fails.
    pub fn send(&self, msg: impl Into<T::Msg>) {
        self.send_quietly(msg.into());
        self.redraw();
    }

    /// For a script, which is told if it fails.
    pub fn try_send(&self, msg: impl Into<T::Msg>) -> Result<(), String> {
        let failure = self.run(T::try_update, msg.into()).failure;
        self.redraw();
        failure.map_or(Ok(()), |cause| Err(cause.to_string()))
    }

    /// For a caller that redraws, as far as the answer says is needed.
    pub(super) fn send_quietly(&self, msg: T::Msg) -> Repaint {
        self.run(T::update, msg).repaint
    }

    fn run(
        &self,
        update: fn(&mut T, T::Msg) -> Update<T::Effect>,
        msg: T::Msg,
    ) -> Update<T::Effect> {
        // Listeners and timers outlive a panic, but the state is no longer to be trusted or saved.
        if std::thread::panicking() {
            return Update { effects: Vec::new(), repaint: Repaint::Nothing, failure: None };
        }
        let mut update = update(&mut self.0.model.borrow_mut(), msg);
        self.0.effects.borrow_mut().append(&mut update.effects);
        update
    }

    pub(super) fn sender(&self) -> Callback<T::Msg> {
        let handle = self.clone();
        Callback::from(move |msg: T::Msg| handle.send(msg))
    }

    /// For the views that know only a player.
    pub(super) fn player_sender(&self) -> Callback<player::Msg> {
        self.sender().reform(T::Msg::from)
    }

    pub(super) fn take_effects(&self) -> Vec<T::Effect> {
        self.0.effects.take()
    }

    pub(super) fn watch(&self, on_change: Callback<()>) {
        self.0.on_change.replace(on_change);
    }

    pub(super) fn redraw(&self) {
        self.0.on_change.borrow().emit(());
    }
}
