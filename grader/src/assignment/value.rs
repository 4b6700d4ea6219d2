//! The values that a course's functions take and return, and how its language writes them.

use serde_json::Value;

use crate::run::Language;

/// How far two numbers with a point may be apart, as a share of the larger of 1 and the right one.
const ROUNDING: f64 = 1e-9;
/// The same for a `float`, which has only about seven digits.
const ROUNDING_OF_A_FLOAT: f64 = 1e-6;

/// TOML has no word for nothing, so a file writes it as its language does, in quotation marks.
pub(super) fn with_nulls(value: &Value, language: &dyn Language) -> Value {
    match value {
        Value::String(text) if *text == language.show(&Value::Null) => Value::Null,
        Value::Array(items) => items.iter().map(|item| with_nulls(item, language)).collect(),
        _ => value.clone(),
    }
}

/// A value of the assignment's file, as it is written in code.
pub(super) fn show_written(value: &Value, language: &dyn Language) -> String {
    language.show(&with_nulls(value, language))
}

/// Python counts `True` as 1.
pub(super) fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from))
}

/// Whether a function returned what the file says. `"None"` there may also mean that very word.
pub(super) fn is_same(returned: &Value, written: &Value, language: &dyn Language) -> bool {
    let (number, rounding) = match returned.get("float") {
        Some(float) => (float, ROUNDING_OF_A_FLOAT),
        None if returned.is_f64() => (returned, ROUNDING),
        None => (returned, 0.0),
    };
    if let (Some(returned), Some(written)) = (as_number(number), as_number(written)) {
        return (returned - written).abs() <= rounding * written.abs().max(1.0);
    }
    if let (Some(returned), Some(written)) = (returned.as_array(), written.as_array()) {
        let mut pairs = returned.iter().zip(written);
        return returned.len() == written.len()
            && pairs.all(|(returned, written)| is_same(returned, written, language));
    }
    returned == written || *returned == with_nulls(written, language)
}
