//! The values that a course's functions take and return, and how its language writes them.

use serde_json::Value;

use crate::run::{Language, printable};

/// TOML has no word for nothing, so a file writes it as its language does, in quotation marks.
pub(super) fn with_nulls(value: &Value, language: Language) -> Value {
    match value {
        Value::String(text) if *text == show(&Value::Null, language) => Value::Null,
        Value::Array(items) => items.iter().map(|item| with_nulls(item, language)).collect(),
        _ => value.clone(),
    }
}

/// Python counts `True` as 1.
pub(super) fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from))
}

/// Whether a function returned what the file says. `"None"` there may also mean that very word.
pub(super) fn is_same(returned: &Value, written: &Value, language: Language) -> bool {
    if let (Some(returned), Some(written)) = (as_number(returned), as_number(written)) {
        return (returned - written).abs() < 1e-9;
    }
    if let (Some(returned), Some(written)) = (returned.as_array(), written.as_array()) {
        let mut pairs = returned.iter().zip(written);
        return returned.len() == written.len()
            && pairs.all(|(returned, written)| is_same(returned, written, language));
    }
    returned == written || *returned == with_nulls(written, language)
}

/// In Java, text of one letter is shown as a `char`.
pub(super) fn show(value: &Value, language: Language) -> String {
    let list = |items: &[Value]| {
        items.iter().map(|item| show(item, language)).collect::<Vec<String>>().join(", ")
    };
    match (value, language) {
        (Value::Null, Language::Python) => "None".to_owned(),
        (Value::Bool(true), Language::Python) => "True".to_owned(),
        (Value::Bool(false), Language::Python) => "False".to_owned(),
        (Value::String(text), Language::Java) if text.chars().count() != 1 => {
            printable(&format!("\"{text}\""))
        }
        (Value::String(text), _) => printable(&format!("'{text}'")),
        (Value::Array(items), Language::Python) => format!("[{}]", list(items)),
        (Value::Array(items), Language::Java) => format!("{{{}}}", list(items)),
        (Value::Object(_), _) => match (value["tuple"].as_array(), language) {
            (Some(items), Language::Python) => format!("({})", list(items)),
            (Some(items), Language::Java) => format!("{{{}}}", list(items)),
            (None, _) if value["scanner"] == true => "scanner".to_owned(),
            (None, _) => "board".to_owned(),
        },
        _ => value.to_string(),
    }
}

/// Whether a Java parameter of this type can be given this value.
pub(super) fn fits_java_type(value: &Value, name: &str) -> bool {
    if let Some(item_type) = name.strip_suffix("[]") {
        let items = value.get("tuple").unwrap_or(value).as_array();
        return items.is_some_and(|items| items.iter().all(|item| fits_java_type(item, item_type)));
    }
    match name {
        "char" | "Character" => value.as_str().is_some_and(|text| text.chars().count() == 1),
        "int" | "Integer" | "long" | "Long" | "short" | "byte" => value.is_i64(),
        "double" | "Double" | "float" => value.is_number(),
        "boolean" | "Boolean" => value.is_boolean(),
        "String" => value.is_string() || value.is_null(),
        "Scanner" => value.get("scanner").is_some(),
        "List" | "ArrayList" => value.is_array(),
        // It may be an enum, or the board's own class.
        _ => value.is_string() || value.is_null() || value.get("object").is_some(),
    }
}
