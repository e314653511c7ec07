use wasm_bindgen::prelude::*;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    #[prop_or_default]
    pub id: Option<AttrValue>,
    /// For one that has no `<label>`.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    #[prop_or_default]
    pub described_by: Option<AttrValue>,
    /// Values and their labels.
    pub choices: Vec<(String, String)>,
    pub value: String,
    pub on_choose: Callback<String>,
}

#[component]
pub fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    // After every draw, since a choice may have been refused.
    use_effect({
        let (node, value) = (node.clone(), props.value.clone());
        move || {
            if let Some(select) = node.cast::<HtmlSelectElement>()
                && select.value() != value
            {
                select.set_value(&value);
            }
        }
    });
    let onchange = props
        .on_choose
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    let options = use_memo(props.choices.clone(), |choices| {
        let option = |(value, label): &(String, String)| html! { <option value={value.clone()}>{label}</option> };
        choices.iter().map(option).collect::<Html>()
    });
    html! {
        <select
            ref={node}
            id={&props.id}
            aria-label={&props.label}
            aria-describedby={&props.described_by}
            {onchange}
            onkeydown={props.value.is_empty().then(|| Callback::from(open_list))}
        >
            {(*options).clone()}
        </select>
    }
}

#[wasm_bindgen]
extern "C" {
    type Picker;

    #[wasm_bindgen(method, catch, js_name = showPicker)]
    fn show(this: &Picker) -> Result<(), JsValue>;
}

/// On a closed list, most browsers take an arrow or a letter for a choice, which would act at once.
fn open_list(event: KeyboardEvent) {
    let key = event.key();
    let chooses = key.starts_with("Arrow") || key == "End" || key == "PageDown" || key.len() == 1;
    let is_shortcut = event.ctrl_key() || event.meta_key() || event.alt_key();
    let Some(list) = event.target().filter(|_| chooses && !is_shortcut) else { return };
    if list.unchecked_into::<Picker>().show().is_ok() {
        event.prevent_default();
    }
}
