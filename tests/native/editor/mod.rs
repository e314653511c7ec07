//! The editor, driven as the views drive it.

mod authoring;
mod compact;
mod comparing;
mod editing;
mod embedding;
mod examples;
mod expectations;
mod exporting;
mod focus;
mod groups;
mod jobs;
mod lessons;
mod mending;
mod monkey;
mod narrowing;
mod notes;
mod opening;
mod overview;
mod revising;
mod saving;
mod sharing;
mod suggestions;
mod two_tabs;
mod why;
