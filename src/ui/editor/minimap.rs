//! All of a diagram that is larger than the view, small, with the part that is on screen.

use crate::editor::Editor;
use crate::layout::outline;
use crate::player::{DiagramMsg, Model};
use crate::topology::{Kind, decimal};
use crate::ui::canvas::shapes::{path, rounded};
use crate::ui::{Handle, browser};
use kurbo::{Point, Rect, Size};
use yew::prelude::*;

/// Of more nodes than this, only every so many are drawn.
const MAX_BLOCKS: usize = 600;

pub fn view(editor: &Editor, handle: &Handle<Editor>) -> Option<Html> {
    let diagram = editor.player().diagram();
    let map = Map { bounds: diagram.bounds(), size: diagram.minimap_size()? };
    let on_screen = map.of(diagram.viewport().visible()).intersect(map.size.to_rect());
    let go = handle.player_sender().filter_reform(move |event: PointerEvent| {
        let surface = browser::closest(&event, ".minimap").filter(|_| event.buttons() == 1)?;
        surface.set_pointer_capture(event.pointer_id()).ok();
        let area = surface.get_bounding_client_rect();
        let x = (f64::from(event.client_x()) - area.x()) / area.width();
        let y = (f64::from(event.client_y()) - area.y()) / area.height();
        Some(DiagramMsg::CentreOn(map.at(x, y)).into())
    });
    let go = move |event: PointerEvent| _ = go.emit(event);
    let (width, height) = (decimal(map.size.width.round()), decimal(map.size.height.round()));
    Some(html! {
        // The keyboard has the arrows, Find and the outline for this.
        <svg class="minimap" aria-hidden="true" {width} {height} onpointerdown={go.clone()} onpointermove={go}>
            <Blocks handle={handle.clone()} revision={diagram.revision()} {map} />
            {rounded("seen".into(), on_screen, 2.0)}
        </svg>
    })
}

#[derive(Clone, Copy, PartialEq)]
struct Map {
    bounds: Rect,
    size: Size,
}

impl Map {
    /// Where an area of the canvas is on the map. It is at least large enough to see.
    fn of(self, area: Rect) -> Rect {
        let across = self.size.width / self.bounds.width();
        let down = self.size.height / self.bounds.height();
        let corner = area.origin() - self.bounds.origin();
        let size = ((area.width() * across).max(2.0), (area.height() * down).max(1.0));
        Rect::from_origin_size((corner.x * across, corner.y * down), size)
    }

    /// The point of the canvas at these fractions of the map.
    fn at(self, x: f64, y: f64) -> Point {
        let size = self.bounds.size();
        self.bounds.origin() + (size.width * x.clamp(0.0, 1.0), size.height * y.clamp(0.0, 1.0))
    }
}

#[derive(PartialEq, Properties)]
struct BlocksProps {
    handle: Handle<Editor>,
    revision: u64,
    map: Map,
}

#[component]
fn Blocks(BlocksProps { handle, map, .. }: &BlocksProps) -> Html {
    let editor = handle.read();
    let nodes = &editor.player().scene().nodes;
    let (mut exchanges, mut others) = (String::new(), String::new());
    for node in nodes.values().step_by(1 + nodes.len() / MAX_BLOCKS) {
        let layer = if node.id.kind == Kind::Exchange { &mut exchanges } else { &mut others };
        *layer += &outline::block(map.of(node.area));
    }
    html! { <>{path("others", others)}{path("exchanges", exchanges)}</> }
}
