//! Numbers in sentences.

/// Such as `1 game` or `2 games`. `noun` is in the singular.
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = number.to_string();
    if number == "1" {
        format!("1 {noun}")
    } else if noun.ends_with("ch") {
        format!("{number} {noun}es")
    } else {
        format!("{number} {noun}s")
    }
}

#[cfg(test)]
mod tests {
    use super::counted;

    #[test]
    fn only_one_is_singular() {
        let all = [counted(0, "game"), counted(1, "match"), counted(11, "match")];
        assert_eq!(all, ["0 games", "1 match", "11 matches"]);
    }
}
