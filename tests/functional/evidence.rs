//! Attachments, logs, Cucumber Messages and the HTML page.
