//! Headers or arguments, as rows of name, value and type. The last row is always a blank one.

use super::{Icon, Select, TextBox, icon_button};
use crate::topology::{Set, Table, Value};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct TableProps {
    pub label: String,
    pub table: Table,
    pub is_live: bool,
    pub on_change: Callback<Table>,
}

pub enum Change {
    Name(String),
    Cell(String),
    Type(String),
    Remove,
}

/// Holds the rows in the order they were typed, with those that have no name yet.
pub struct TableEditor {
    rows: Vec<(String, Value)>,
}

impl TableEditor {
    fn table(&self) -> Table {
        self.rows.iter().filter(|(name, _)| !name.is_empty()).cloned().collect()
    }

    fn repeated_name(&self) -> Option<&str> {
        let mut seen = Set::default();
        self.rows.iter().map(|(name, _)| &**name).find(|it| !it.is_empty() && !seen.insert(*it))
    }

    fn row(&self, context: &Context<Self>, at: usize, name: &str, value: &Value) -> Html {
        let (link, is_live) = (context.link(), context.props().is_live);
        let on = |change: fn(String) -> Change| link.callback(move |text| (at, change(text)));
        let label = |part: &str| format!("{} {} {part}", context.props().label, at + 1);
        let choices: Vec<_> = Value::TYPE_NAMES.map(|it| (it.into(), it.into())).into();
        let remove = link.callback(move |_| (at, Change::Remove));
        html! {
            <div class="table-row">
                <TextBox label={label("name")} placeholder="name" {is_live}
                    value={name.to_string()} on_commit={on(Change::Name)} />
                <TextBox label={label("value")} placeholder="value" {is_live}
                    value={value.cell()} on_commit={on(Change::Cell)} />
                <Select label={label("type")} {choices}
                    value={value.type_name()} on_choose={on(Change::Type)} />
                if at < self.rows.len() { {icon_button(Icon::Close, "Remove the row", remove)} }
            </div>
        }
    }
}

fn rows_of(table: &Table) -> Vec<(String, Value)> {
    table.iter().map(|(name, value)| (name.into(), value.clone())).collect()
}

impl Component for TableEditor {
    type Message = (usize, Change);
    type Properties = TableProps;

    fn create(context: &Context<Self>) -> Self {
        TableEditor { rows: rows_of(&context.props().table) }
    }

    fn changed(&mut self, context: &Context<Self>, old: &TableProps) -> bool {
        let table = &context.props().table;
        if *table != old.table && *table != self.table() {
            // A table is sorted, and the rows that are on show stay where they are.
            let shown = std::mem::replace(&mut self.rows, rows_of(table));
            for (name, _) in shown.iter().rev() {
                if let Some(at) = self.rows.iter().position(|row| row.0 == *name) {
                    let row = self.rows.remove(at);
                    self.rows.insert(0, row);
                }
            }
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, (at, change): (usize, Change)) -> bool {
        if at >= self.rows.len() {
            self.rows.resize(at + 1, (String::new(), "".into()));
        }
        let (name, value) = &mut self.rows[at];
        match change {
            Change::Name(typed) => *name = typed,
            Change::Cell(typed) => *value = value.retyped(&typed),
            Change::Type(kind) => *value = value.converted(&kind),
            Change::Remove => drop(self.rows.remove(at)),
        }
        context.props().on_change.emit(self.table());
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let blank = (String::new(), "".into());
        let rows = self.rows.iter().chain([&blank]).enumerate();
        let repeat = self
            .repeated_name()
            .map(|name| format!("“{name}” is there twice. The last one counts."));
        html! {
            <div class="table" role="group" aria-label={context.props().label.clone()}>
                {rows.map(|(at, (name, value))| html! {
                    <key={at}>{self.row(context, at, name, value)}</>
                }).collect::<Html>()}
                {repeat.map(|text| html! { <p class="note warning">{text}</p> }).unwrap_or_default()}
            </div>
        }
    }
}
