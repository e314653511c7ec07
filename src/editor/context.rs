//! What the editor's parts may read.

use super::workspace::Workspace;
use crate::document::{Document, Vhost};
use crate::playback::Playback;
use crate::player::Player;
use crate::scene::{Scene, Viewport};
use std::rc::Rc;

/// The document and the player, to be read.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub player: &'a Player,
}

impl<'a> Context<'a> {
    /// The one that is open.
    pub fn document(self) -> &'a Rc<Document> {
        self.workspace.document()
    }

    /// The one on show.
    pub fn vhost(self) -> &'a Rc<Vhost> {
        self.workspace.vhost()
    }

    /// The vhost on its broker.
    pub fn playback(self) -> &'a Playback {
        self.player.playback()
    }

    /// What is on the canvas.
    pub fn scene(self) -> &'a Scene {
        self.player.scene()
    }

    /// Which part of the canvas is on screen.
    pub fn viewport(self) -> &'a Viewport {
        self.player.viewport()
    }
}
