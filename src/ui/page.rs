//! What differs between the page of a player and that of an editor.

use super::canvas::Marks;
use super::{Handle, Host};
use crate::formats::Reader;
use crate::player::{self, Model};
use yew::{Classes, Html};

/// A model that can be shown.
pub trait Page: Model + Sized {
    /// How it reads a document. A player reads no lessons, so its wasm lacks their code.
    const READ: Reader;

    /// All that stands around the canvas, with the classes of the root. `version` counts redraws.
    fn view(&self, handle: &Handle<Self>, canvas: Html, version: u64) -> (Classes, Html);

    /// Does what is the host's to do, and gives back an effect that any player may have.
    fn perform(effect: Self::Effect, host: &Host) -> Option<player::Effect>;

    /// What a chord means. `on_canvas` is false while a button or a field has the focus.
    fn key(&self, chord: &str, on_canvas: bool) -> Option<Self::Msg>;

    /// Changes when the panel turns to something else.
    fn panel_subject(&self) -> u64 {
        u64::from(self.player().trace().followed().is_some())
    }

    /// What is drawn on nodes and edges besides their state.
    fn marks(&self) -> Marks<'_> {
        Marks::default()
    }

    /// What lies over the diagram: in its SVG, on its surface, and beside that.
    fn overlays(&self, _: &Handle<Self>) -> [Html; 3] {
        Default::default()
    }
}
