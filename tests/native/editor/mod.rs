//! The editor, driven as the views drive it.

mod editing;
mod focus;
mod lessons;
mod monkey;
mod opening;
mod why;
