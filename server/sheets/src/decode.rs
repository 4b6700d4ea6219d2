//! Text files, in whichever encoding an editor or a spreadsheet saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The text, and the encoding that it was in. A byte-order mark overrules the guess.
pub fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (text.into_owned(), encoding)
}
