//! Many shapes in few elements, for when there are too many in view to give each its own.

use crate::layout::outline;
use crate::scene::{Edge, Node};
use std::rc::Rc;
use yew::{Classes, Html, Properties, component, html};

/// With more nodes, or more edges, than this in view, those that look alike share elements.
pub const CROWD: usize = 250;
/// A change to one shape writes the path of only this many anew.
const BUNDLE: usize = 200;

#[derive(Clone)]
pub enum Shape {
    Line(Rc<Edge>),
    Arrow(Rc<Edge>),
    Body(Rc<Node>),
    /// With its radius.
    Badge(Rc<Node>, f64),
}

impl PartialEq for Shape {
    fn eq(&self, other: &Shape) -> bool {
        match (self, other) {
            (Shape::Line(a), Shape::Line(b)) | (Shape::Arrow(a), Shape::Arrow(b)) => {
                Rc::ptr_eq(a, b)
            }
            (Shape::Body(a), Shape::Body(b)) => Rc::ptr_eq(a, b),
            (Shape::Badge(a, this), Shape::Badge(b, that)) => Rc::ptr_eq(a, b) && this == that,
            _ => false,
        }
    }
}

/// The classes of a group, and of the path within it.
type Look = ([&'static str; 4], &'static str);

#[derive(Default)]
pub struct Crowd(Vec<(Look, Vec<Shape>)>);

impl Crowd {
    pub fn add(&mut self, look: Look, shape: Shape) {
        match self.0.iter_mut().find(|(other, _)| *other == look) {
            Some((_, shapes)) => shapes.push(shape),
            None => self.0.push((look, vec![shape])),
        }
    }

    pub fn view(self) -> Html {
        let groups = self.0.into_iter().map(|((group, class), shapes)| {
            let bundles =
                shapes.chunks(BUNDLE).map(|it| html! { <Bundle {class} shapes={it.to_vec()} /> });
            html! { <g class={Classes::from(group.join(" "))}>{bundles.collect::<Html>()}</g> }
        });
        groups.collect()
    }
}

#[derive(PartialEq, Properties)]
struct BundleProps {
    class: &'static str,
    shapes: Vec<Shape>,
}

#[component]
fn Bundle(BundleProps { class, shapes }: &BundleProps) -> Html {
    let outlines = shapes.iter().map(|shape| match shape {
        Shape::Line(edge) => outline::curve(edge.curve.own_parts()),
        Shape::Arrow(edge) => outline::arrowhead(&edge.curve),
        Shape::Body(node) => outline::block(node.area),
        Shape::Badge(node, radius) => outline::disc(node.area.origin(), *radius),
    });
    super::shapes::path(class, outlines.collect())
}
