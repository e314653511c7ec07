//! The editor, driven as the views drive it.

mod authoring;
mod editing;
mod focus;
mod lessons;
mod mending;
mod monkey;
mod opening;
mod saving;
mod sharing;
mod two_tabs;
mod why;
