//! What a step attached, noted, logged and printed, as `attachment` messages.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::lines::{MessageLines, MessageTime};
use crate::report::test_case::TestStepOutcome;
use crate::result::Attachment;
use crate::text::StableHash;

const LOG: &str = "text/x.cucumber.log+plain";

/// An `attachment` message, without the fields that say whose it is.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct AttachmentBody<'a> {
    pub media_type: Cow<'a, str>,
    pub content_encoding: BodyEncoding,
    pub body: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file_name: Option<Cow<'a, str>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum BodyEncoding {
    Identity,
    Base64,
}

/// Adds the logs and attachments of a test step. `owner` has the ids that say whose they are.
pub(super) fn add_evidence(
    lines: &mut MessageLines,
    outcome: &TestStepOutcome,
    owner: &impl Serialize,
) {
    #[derive(Serialize)]
    struct OwnedAttachment<'a, Owner> {
        #[serde(flatten)]
        owner: Owner,
        timestamp: MessageTime,
        #[serde(flatten)]
        body: AttachmentBody<'a>,
    }
    let logs = outcome.logs.iter().map(|log| AttachmentBody::text(LOG, log));
    for body in logs.chain(outcome.attachments.iter().map(|it| AttachmentBody::of(it))) {
        let timestamp = outcome.timing.end().into();
        lines.push("attachment", &OwnedAttachment { owner, timestamp, body });
    }
}

impl<'a> AttachmentBody<'a> {
    fn text(media_type: &'a str, text: &'a str) -> Self {
        Self {
            media_type: media_type.into(),
            content_encoding: BodyEncoding::Identity,
            body: text.into(),
            file_name: None,
        }
    }

    pub fn of(attachment: &'a Attachment) -> Self {
        let Attachment { name, media_type, bytes } = attachment;
        // Cucumber's readers show an image only if it is in Base64, even an SVG.
        let (content_encoding, body) = match attachment.text() {
            Some(text) if !media_type.starts_with("image/") => {
                (BodyEncoding::Identity, text.into())
            }
            _ => (BodyEncoding::Base64, BASE64_STANDARD.encode(bytes).into()),
        };
        let file_name = (!name.is_empty()).then(|| name.into());
        Self { media_type: media_type.into(), content_encoding, body, file_name }
    }

    pub fn bytes(&self) -> Option<Vec<u8>> {
        match self.content_encoding {
            BodyEncoding::Identity => Some(self.body.as_bytes().to_vec()),
            BodyEncoding::Base64 => BASE64_STANDARD.decode(&*self.body).ok(),
        }
    }

    /// Returns the hash by which a record refers to this body.
    pub fn digest(&self) -> String {
        let encoding = match self.content_encoding {
            BodyEncoding::Identity => "IDENTITY",
            BodyEncoding::Base64 => "BASE64",
        };
        StableHash::of([encoding, &self.body]).hex()
    }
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
            let line = serde_json::to_string(&AttachmentBody::of(&sent)).unwrap();
            let read: AttachmentBody = serde_json::from_str(&line).unwrap();
            prop_assert_eq!(read.bytes(), Some(sent.bytes));
        }
    }
}
