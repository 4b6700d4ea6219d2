//! Values as Java writes them, and the types that can hold them.

use serde_json::Value;

use crate::run::output::printable;

/// Text of one letter is shown as a `char`.
pub(super) fn show(value: &Value) -> String {
    match value.get("tuple").or(value.get("float")).unwrap_or(value) {
        Value::String(text) if text == "\0" => "'\\0'".to_owned(),
        Value::String(text) if text.chars().count() == 1 => printable(&format!("'{text}'")),
        Value::String(text) => printable(&format!("\"{text}\"")),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(show).collect();
            format!("{{{}}}", items.join(", "))
        }
        Value::Object(_) if value["scanner"] == true => "scanner".to_owned(),
        Value::Object(_) => "board".to_owned(),
        other => other.to_string(),
    }
}

/// Whether a parameter of this type can be given this value.
pub(super) fn fits_type(value: &Value, name: &str) -> bool {
    if let Some(item_type) = name.strip_suffix("[]") {
        let items = value.get("tuple").unwrap_or(value).as_array();
        return items.is_some_and(|items| items.iter().all(|item| fits_type(item, item_type)));
    }
    match name {
        "char" | "Character" => value.as_str().is_some_and(|text| text.chars().count() == 1),
        "int" | "Integer" | "long" | "Long" | "short" | "byte" => value.is_i64(),
        "double" | "Double" | "float" | "Float" => value.is_number(),
        "boolean" | "Boolean" => value.is_boolean(),
        "String" => value.is_string() || value.is_null(),
        "Scanner" => value.get("scanner").is_some(),
        "List" | "ArrayList" => value.is_array(),
        // It may be an enum, or the board's own class.
        _ => value.is_string() || value.is_null() || value.get("object").is_some(),
    }
}
