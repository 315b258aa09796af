//! From any encoding to UTF-8.
//!
//! This comes before parsing because in Shift JIS, GBK and Big5 a character's second byte may be
//! that of `]` or of a backslash.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::grammar::charset;
use super::values::quote;

#[derive(Default)]
pub struct Decoded {
    pub text: Vec<u8>,
    /// The encoding, unless it is UTF-8. If it is wrong, a value may have lost its `]`.
    pub legacy: Option<&'static Encoding>,
    pub doubt: Option<String>,
}

/// UTF-8, or else the encoding that `CA` names, or else the detector's.
pub fn decode(bytes: &[u8]) -> Decoded {
    // Other text is hardly ever valid UTF-8, and an editor leaves CA as it was. ISO 2022 is: it
    // has seven bits, and escapes.
    if str::from_utf8(bytes).is_ok() && !(bytes.is_ascii() && bytes.contains(&0x1b)) {
        return Decoded { text: bytes.into(), ..Decoded::default() };
    }
    let label = charset(bytes);
    let declared = label.and_then(named).filter(|&encoding| mostly_fits(encoding, bytes));
    let encoding = declared.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    });
    let (text, has_errors) = encoding.decode_without_bom_handling(bytes);
    let cause = match label {
        Some(_) if declared.is_some() && !has_errors => None,
        Some(label) => Some(format!("the text does not fit {}", quote(b"CA", label))),
        // Latin-1 is SGF's default.
        None if [WINDOWS_1252, UTF_8].contains(&encoding) => None,
        None => Some("no CA names the encoding".into()),
    };
    Decoded {
        text: text.into_owned().into(),
        legacy: (encoding != UTF_8).then_some(encoding),
        doubt: cause.map(|cause| {
            format!("{cause}: names and comments are read as {}", encoding.name().to_lowercase())
        }),
    }
}

/// Java writes `ISO8859_1`. A file in which `CA` could be found is not in UTF-16.
fn named(label: &[u8]) -> Option<&'static Encoding> {
    let hyphened = String::from_utf8_lossy(label).replace('_', "-");
    let found = Encoding::for_label(label).or(Encoding::for_label(hyphened.as_bytes()));
    found.filter(|&encoding| encoding == encoding.output_encoding())
}

/// A server may cut a name inside a character.
fn mostly_fits(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    let (text, _) = encoding.decode_without_bom_handling(bytes);
    let written = memchr::memmem::find_iter(bytes, "\u{fffd}").count();
    2 * text.matches('\u{fffd}').count().saturating_sub(written)
        < text.matches(|c: char| !c.is_ascii()).count().max(1)
}
