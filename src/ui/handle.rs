//! How views reach the editor.

use crate::editor::Editor;
use crate::editor::actions::Action;
use std::cell::{Ref, RefCell};
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Waker};
use yew::{Callback, MouseEvent};

/// Changes happen at once, so that a handler can act on the result. Drawing follows later.
#[derive(Clone)]
pub struct Handle(Rc<Shared>);

struct Shared {
    editor: RefCell<Editor>,
    on_change: RefCell<Callback<()>>,
}

impl PartialEq for Handle {
    fn eq(&self, other: &Handle) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Handle {
    pub fn new(editor: Editor) -> Handle {
        Handle(Rc::new(Shared { editor: RefCell::new(editor), on_change: RefCell::default() }))
    }

    pub fn watch(&self, on_change: Callback<()>) {
        self.0.on_change.replace(on_change);
    }

    pub fn read(&self) -> Ref<'_, Editor> {
        self.0.editor.borrow()
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Editor) -> T) -> T {
        let result = self.quietly(change);
        self.quietly(Editor::catch_up);
        self.redraw();
        result
    }

    /// For a caller that redraws what it changes itself.
    pub fn quietly<T>(&self, change: impl FnOnce(&mut Editor) -> T) -> T {
        change(&mut self.0.editor.borrow_mut())
    }

    /// The page, and its focus, are up to date before the browser delivers another event.
    pub fn redraw(&self) {
        self.0.on_change.borrow().emit(());
        // Left alone, Yew yields after 16 ms with its effects still to run. Keys typed in that gap
        // would miss the field that is about to be focused, and act as shortcuts.
        yew::platform::spawn_local(async {
            // One poll does all the work. Two flushes that were awaited would wake each other forever.
            _ = pin!(yew::scheduler::flush()).poll(&mut Context::from_waker(Waker::noop()));
        });
    }

    pub fn on<E: 'static>(&self, deed: impl Fn(&mut Editor, E) + 'static) -> Callback<E> {
        self.callback(Box::new(deed))
    }

    pub fn click(&self, deed: impl Fn(&mut Editor) + 'static) -> Callback<MouseEvent> {
        self.on(move |editor, _| deed(editor))
    }

    pub fn run(&self, action: &'static Action) -> Callback<MouseEvent> {
        self.click(|editor| editor.run(action))
    }

    /// Compiled once for each type of event, not for each closure.
    #[allow(clippy::type_complexity)]
    fn callback<E: 'static>(&self, deed: Box<dyn Fn(&mut Editor, E)>) -> Callback<E> {
        let handle = self.clone();
        Callback::from(move |event| handle.change(|editor| deed(editor, event)))
    }
}

/// What a view function is given: the editor to read, and the handle for its callbacks.
#[derive(Clone, Copy)]
pub struct Ui<'a> {
    pub editor: &'a Editor,
    pub handle: &'a Handle,
}
