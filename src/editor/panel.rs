//! Which tab the panel shows, and the buttons that a notice offers.

use super::{Action, Out, PanelMsg, Tab};
use crate::player::{Chrome, ChromeMsg, FocusTarget};

impl Tab {
    /// A reload knows the tab by its position here. `Editor::tabs` has the order on screen.
    pub const ALL: [Tab; 6] =
        [Tab::Why, Tab::Inspect, Tab::Log, Tab::Problems, Tab::Text, Tab::Overview];

    /// What the tab says.
    pub fn label(self) -> &'static str {
        match self {
            Tab::Why => "Why",
            Tab::Inspect => "Inspect",
            Tab::Log => "Log",
            Tab::Problems => "Problems",
            Tab::Text => "Text",
            Tab::Overview => "Overview",
            Tab::Compare => "Compare",
        }
    }
}

#[derive(Default)]
pub(super) struct Panel {
    tab: Tab,
    offers: Vec<Action>,
    /// The number of the notice that they belong to.
    notice: Option<u64>,
}

impl Panel {
    pub fn tab(&self) -> Tab {
        self.tab
    }

    /// An overview greets a diagram that has one, unless its text is being written. It gives way
    /// to Why where there is none.
    pub fn follow_overview(&mut self, is_offered: bool, is_opened: bool) {
        if is_offered && is_opened && self.tab != Tab::Text {
            self.tab = Tab::Overview;
        } else if !is_offered && self.tab == Tab::Overview {
            self.tab = Tab::Why;
        }
    }

    /// What the user may want to do about the notice on show.
    pub fn offers(&self, chrome: &Chrome) -> &[Action] {
        if chrome.notice().is_some_and(|notice| Some(notice.number) == self.notice) {
            &self.offers
        } else {
            &[]
        }
    }

    /// After another edit, Undo would take back something other than what the notice names.
    pub fn withdraw_undo(&mut self) {
        self.offers.retain(|action| *action != Action::Undo);
    }

    pub fn update(&mut self, msg: PanelMsg, chrome: &Chrome, out: &mut Out) {
        match msg {
            PanelMsg::TurnTo(tab) => self.tab = tab,
            PanelMsg::Show(tab) => {
                if tab != self.tab {
                    out.send(ChromeMsg::AbandonRejection);
                }
                self.tab = tab;
                out.send(ChromeMsg::SetPanelOpen(true));
            }
            PanelMsg::GoTo(tab) => {
                out.send(PanelMsg::Show(tab));
                out.focus(FocusTarget::Panel);
            }
            PanelMsg::Offer(action) => {
                self.offers = [self.offers(chrome), &[action]].concat();
                self.notice = chrome.notice().map(|notice| notice.number);
            }
        }
    }
}
