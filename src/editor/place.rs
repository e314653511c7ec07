//! Where the user is in a diagram. A tab remembers it, so that a reload returns there.

use super::lesson::LessonRun;
use super::{Context, DocumentMsg, LessonMsg, Msg, PanelMsg, Tab};
use crate::formats;
use crate::formats::fields::{Fields, Object, list, parse_json};
use crate::player::{ComposerMsg, DiagramMsg};
use crate::scene::Item;
use crate::topology::{Value, decimal};
use kurbo::Vec2;

/// See the module. What no longer fits the diagram is passed over.
#[derive(Default)]
pub(super) struct Place {
    /// The diagram's key or, for a visit, `#` and its fragment.
    pub diagram: String,
    /// The key and the name of the diagram that was open before.
    pub way_back: Option<(String, String)>,
    /// Of a lesson that the address does not bring back.
    pub lesson_text: Option<String>,
    /// The step, and for each step whether it is done.
    lesson: Option<(usize, Vec<bool>)>,
    vhost: String,
    /// The id of the node in focus.
    focus: Option<String>,
    /// The offset and the zoom, unless the view is fitted.
    view: Option<(Vec2, f64)>,
    tab: usize,
    /// What the publish bar holds, as JSON. Empty if that is only a suggestion.
    message: String,
}

impl Place {
    /// All but which diagram it is, and the way back.
    pub fn of(cx: Context, tab: Tab, lesson: Option<&LessonRun>) -> Place {
        let viewport = cx.viewport();
        let is_in_address = cx.workspace.visiting().is_some_and(|fragment| !fragment.is_empty());
        let lesson_text = cx.workspace.lesson_text().filter(|_| !is_in_address);
        Place {
            lesson_text: lesson_text.map(|text| text.to_string()),
            lesson: lesson.map(|lesson| (lesson.at(), lesson.done().to_vec())),
            vhost: cx.vhost().name.to_string(),
            focus: cx.player.diagram().focus().map(|node| Item::Node(node.clone()).id()),
            view: (!viewport.is_fitted()).then_some((viewport.offset, viewport.zoom)),
            tab: tab as usize,
            message: if cx.player.composer().is_chosen() {
                formats::write_message(cx.player.draft())
            } else {
                String::new()
            },
            ..Place::default()
        }
    }

    /// What takes the user there, once the diagram is open.
    pub fn messages(self, cx: Context) -> Vec<Msg> {
        if let Some((at, done)) = self.lesson {
            return vec![LessonMsg::Resume { at, done }.into()];
        }
        let Ok(vhost) = cx.document().vhost(&self.vhost) else { return Vec::new() };
        let mut messages = vec![Msg::from(DocumentMsg::ShowVhost(Some(vhost.name.clone())))];
        let mut nodes = vhost.mentioned_nodes().into_iter();
        if let Some(id) = self.focus
            && let Some(node) = nodes.find(|node| Item::Node(node.clone()).id() == id)
        {
            messages.push(DiagramMsg::Focus(node).into());
        }
        if let Ok(message) = formats::read_message(&self.message)
            && message != **cx.player.draft()
        {
            messages.push(ComposerMsg::Compose(message).into());
        }
        if let Some((offset, zoom)) = self.view {
            messages.push(DiagramMsg::SetView { offset, zoom }.into());
        }
        if let Some(tab) = Tab::ALL.get(self.tab) {
            messages.push(PanelMsg::TurnTo(*tab).into());
        }
        messages
    }

    pub fn write(&self) -> String {
        let view =
            self.view.map(|(offset, zoom)| [offset.x, offset.y, zoom].map(decimal).join(" "));
        let object = Object::default()
            .with("diagram", &*self.diagram)
            .with_some("back_key", self.way_back.as_ref().map(|(key, _)| &**key))
            .with_some("back_name", self.way_back.as_ref().map(|(_, name)| &**name))
            .with_some("lesson_text", self.lesson_text.as_deref())
            .with_some("step", self.lesson.as_ref().map(|(at, _)| *at as i64))
            .with_some("done", self.lesson.as_ref().map(|(_, done)| list(done.iter().copied())))
            .with("vhost", &*self.vhost)
            .with_some("focus", self.focus.as_deref())
            .with_some("view", view.as_deref())
            .with("tab", self.tab as i64)
            .with("message", &*self.message);
        Value::from(object).to_string()
    }

    pub fn read(json: &str) -> Option<Place> {
        let mut fields = Fields::of(parse_json(json).ok()?).ok()?;
        let done =
            fields.list("done").ok()?.iter().map(|flag| *flag == Value::Bool(true)).collect();
        Some(Place {
            diagram: fields.text("diagram").ok()??,
            way_back: fields.text("back_key").ok()?.zip(fields.text("back_name").ok()?),
            lesson_text: fields.text("lesson_text").ok()?,
            lesson: fields.integer("step").ok()?.map(|at| (at, done)),
            vhost: fields.text("vhost").ok()??,
            focus: fields.text("focus").ok()?,
            view: fields.text("view").ok()?.and_then(|text| read_view(&text)),
            tab: fields.integer("tab").ok()??,
            message: fields.text("message").ok()??,
        })
    }
}

fn read_view(text: &str) -> Option<(Vec2, f64)> {
    // As JSON, since `str::parse` would add a second reader of decimals to the wasm, with 10 kB of tables.
    let mut numbers = text.split(' ').map(|word| parse_json(word).ok()?.as_number());
    Some((Vec2::new(numbers.next()??, numbers.next()??), numbers.next()??))
}
