use yew::{Html, html};

#[derive(Clone, Copy)]
pub enum Icon {
    Arrange,
    Close,
    Down,
    Find,
    Fit,
    Help,
    Minus,
    More,
    Outside,
    Pause,
    Play,
    Plus,
    Redo,
    Reset,
    SelectMany,
    Skip,
    Step,
    Undo,
    Up,
}

impl Icon {
    /// Strokes on a grid of 16 by 16.
    fn path(self) -> &'static str {
        match self {
            Icon::Arrange => {
                "M1.5 6.5h4v3h-4zM10.5 2h4v3h-4zM10.5 11h4v3h-4zM5.5 8H8M10.5 3.5H8v9h2.5"
            }
            Icon::Close => "M4 4l8 8M12 4l-8 8",
            Icon::Down => "M4 6l4 4 4-4",
            Icon::Fit => "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
            Icon::Help => "M5.3 5.5a2.7 2.7 0 1 1 4 2.4C8.5 8.4 8 9 8 10M8 13v.1",
            Icon::Minus => "M3.5 8h9",
            Icon::More => "M2.5 8h1M7.5 8h1M12.5 8h1",
            Icon::Skip => "M2 4v8l5-4zM8.5 4v8l5-4z",
            Icon::Outside => "M6.5 3H3v10h10V9.5M9.5 2.5h4v4M13.5 2.5L8 8",
            Icon::Find => "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5l3 3",
            Icon::Pause => "M4.5 3h1v10h-1zM10.5 3h1v10h-1z",
            Icon::Play => "M4.5 2.5v11L13 8z",
            Icon::Plus => "M3.5 8h9M8 3.5v9",
            Icon::Redo => "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9",
            Icon::Reset => "M2.5 2.5V6H6M2.8 6A5.5 5.5 0 1 1 2.7 9.5",
            Icon::SelectMany => "M2 4V2h2M7 2h2M12 2h2v2M14 7v2M14 12v2h-2M9 14H7M4 14H2v-2M2 9V7",
            Icon::Step => "M3 3v10l7-5zM13 3v10",
            Icon::Undo => "M5.5 3l-3 3 3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
            Icon::Up => "M4 10l4-4 4 4",
        }
    }

    pub fn view(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.path()} /></svg> }
    }
}
