//! A `<hop-lab>` element with its diagram already drawn inside it, so that a page shows the diagram
//! before any script has run.
//!
//! A player draws it, and each drawing tells the live element which room it was arranged for. So the
//! nodes stay where they are when the wasm takes over. Only the command line and the painter reach this module.

mod markup;
mod room;
mod styles;
mod views;

use crate::document::{Document, Vhost};
use crate::export::{Credential, Excerpt, Focusing, Scope, narrowed};
use crate::formats::fields::{Fields, parse_json};
use crate::formats::{self, text};
use crate::player::Failure;
use crate::topology::NodeId;

/// The element's attributes.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    /// Pixels, or a CSS length. By default it is as high as its diagram needs.
    pub height: Option<String>,
    /// `light` or `dark`.
    pub theme: Option<String>,
    pub home: Option<String>,
    pub autoplay: bool,
    pub editable: bool,
}

/// An element, ready to be published.
#[derive(Debug)]
pub struct Still {
    pub html: String,
    /// The credentials that it does not hold.
    pub credentials: Vec<Credential>,
}

impl Still {
    /// `part` has one vhost, which is already narrowed to the nodes of `focus`, if there are any.
    pub fn of(
        part: &Document,
        focus: &[NodeId],
        attributes: &Attributes,
    ) -> Result<Still, Failure> {
        // The element focuses on one node at most. With several, it shows all of the part.
        let focusing = match focus {
            [node] => Some(Focusing { node, narrows: false }),
            _ => None,
        };
        let excerpt = Excerpt::focused(part, 0, Scope::Shown, None, focusing);
        let document = formats::read_document(&excerpt.json)?;
        let source = text::write(&document);
        let focus = excerpt.focus.as_deref();
        let frame = room::Frame::of(&document, attributes.editable);
        // A player reads no lessons.
        let diagram = text::write(&Document { steps: Default::default(), ..document });
        let views = views::Views::draw(&diagram, focus, frame, attributes.height.as_deref())?;
        let html = markup::element(&source, focus, attributes, &views)?;
        Ok(Still { html, credentials: excerpt.credentials })
    }

    /// For `render` in `www/package/render.js`, whose options come as JSON.
    pub fn render(source: &str, options: &str) -> Result<Still, Failure> {
        let mut options = Fields::of(parse_json(options)?)?;
        let (names, vhost) = (options.texts("focus")?, options.text("vhost")?);
        let attributes = Attributes {
            height: options.text("height")?,
            theme: options.text("theme")?,
            home: options.text("home")?,
            autoplay: options.flag("autoplay")?,
            editable: options.flag("editable")?,
        };
        let document = formats::import_file_unjudged(source)?.document;
        let has_focus = |vhost: &Vhost| names.iter().all(|name| vhost.node_named(name).is_ok());
        let main = &document.vhosts[document.main_vhost()];
        let vhost = match &vhost {
            Some(name) => document.vhost(name)?,
            None if has_focus(main) => main,
            None => document.vhosts.iter().find(|it| has_focus(it)).unwrap_or(main),
        };
        let focus: Vec<_> =
            names.iter().map(|it| vhost.node_named(it)).collect::<Result<_, _>>()?;
        let part = if focus.is_empty() {
            document.only(vhost)
        } else {
            narrowed(&document, vhost, &focus, None)
        };
        Still::of(&part, &focus, &attributes)
    }
}
