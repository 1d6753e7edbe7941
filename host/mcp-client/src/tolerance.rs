//! Messages as real peers write them, in either direction.

use std::borrow::Cow;

use nocturn_support::json::{make_whole, without_lone_surrogates};
use serde_json::Value;

/// The keys under which a tool's own data lies, where null may mean something.
const DATA: [&str; 6] = [
    "_meta",
    "arguments",
    "data",
    "inputSchema",
    "outputSchema",
    "structuredContent",
];

/// `message` without halves of surrogate pairs, with integers for numbers such as `1.0`, and without the protocol's fields
/// that are null.
pub fn mended(message: &str) -> Cow<'_, str> {
    let message = without_lone_surrogates(message);
    if !message.contains("null") && !message.contains(".0") {
        return message;
    }
    let Ok(mut parsed) = serde_json::from_str(&message) else {
        return message;
    };
    mend(&mut parsed);
    parsed.to_string().into()
}

fn mend(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, field| key == "id" || !field.is_null());
            let own = fields.iter_mut().filter(|(key, _)| !DATA.contains(&key.as_str()));
            own.for_each(|(_, field)| mend(field));
        }
        Value::Array(items) => items.iter_mut().for_each(mend),
        _ => make_whole(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tools_own_data_stays_as_it_is() {
        assert_eq!(
            mended(r#"{"id":1.0,"error":null,"result":{"content":null,"structuredContent":{"a":null,"b":1.0}}}"#),
            r#"{"id":1,"result":{"structuredContent":{"a":null,"b":1.0}}}"#
        );
    }
}
