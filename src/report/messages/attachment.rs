//! What a step attached, noted and logged, as `attachment` messages.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::set_some;
use crate::result::{Attachment, TestStepResult};

const LOG: &str = "text/x.cucumber.log+plain";

/// Each message starts as a copy of `owner`, which has the ids and the time.
pub(super) fn of_step(result: &TestStepResult, owner: &Value) -> Vec<Value> {
    let seen = result.observations.iter().map(|seen| format!("saw: {seen}"));
    let logs = [&result.logs, &result.output].into_iter().filter(|lines| !lines.is_empty());
    let logs = logs.map(|lines| lines.join("\n"));
    let lines = result.notes.iter().cloned().chain(seen).chain(logs);
    let logs = lines.map(|line| log(line, owner));
    logs.chain(result.attachments.iter().map(|it| attachment(it, owner))).collect()
}

pub(super) fn log(text: String, owner: &Value) -> Value {
    message(LOG, ("IDENTITY", text), owner)
}

pub(super) fn attachment(attachment: &Attachment, owner: &Value) -> Value {
    let mut message = message(&attachment.media_type, encode(attachment), owner);
    set_some(&mut message, "fileName", Some(&*attachment.name).filter(|name| !name.is_empty()));
    message
}

pub(super) fn message(media_type: &str, (encoding, body): (&str, String), owner: &Value) -> Value {
    let mut message = owner.clone();
    message["mediaType"] = media_type.into();
    message["contentEncoding"] = encoding.into();
    message["body"] = body.into();
    message
}

/// The encoding and the body. Readers show an image only if it is in Base64, even an SVG.
pub(super) fn encode(attachment: &Attachment) -> (&'static str, String) {
    match attachment.text().filter(|_| !attachment.media_type.starts_with("image/")) {
        Some(text) => ("IDENTITY", text.to_owned()),
        None => ("BASE64", BASE64_STANDARD.encode(&attachment.bytes)),
    }
}

pub(super) fn decode(encoding: &str, body: &str) -> Option<Vec<u8>> {
    if encoding == "BASE64" { BASE64_STANDARD.decode(body).ok() } else { Some(body.into()) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn any_bytes_come_back_from_a_line_of_json(
            bytes in any::<Vec<u8>>().boxed().prop_union(".*".prop_map(String::into_bytes).boxed()),
            media_type in "text/plain|image/svg\\+xml",
        ) {
            let sent = Attachment { name: String::new(), media_type, bytes };
            let read: Value = attachment(&sent, &Value::Null).to_string().parse().unwrap();
            let [encoding, body] = ["contentEncoding", "body"].map(|it| read[it].as_str().unwrap());
            prop_assert_eq!(decode(encoding, body), Some(sent.bytes));
        }
    }
}
