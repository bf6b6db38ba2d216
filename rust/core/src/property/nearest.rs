//! Suggests what a misspelt name was meant to be.

pub fn nearest<'a>(word: &str, valid: impl IntoIterator<Item = &'a str>) -> &'a str {
    let bare = |text: &str| text.to_lowercase().trim_start_matches("decant.").to_owned();
    let word = bare(word);
    // One measure finds a shared stem and the other a slip of the finger.
    let likeness = |other: &str| {
        let other = bare(other);
        strsim::sorensen_dice(&word, &other) + strsim::normalized_damerau_levenshtein(&word, &other)
    };
    valid.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}
