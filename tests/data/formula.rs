//! Formulas of digits, `+`, `-` and brackets.

pub fn value(formula: &str) -> i64 {
    // Each open bracket has the sign with which all inside it counts.
    let mut outer_signs = vec![1];
    let (mut total, mut sign) = (0, 1);
    for c in formula.chars() {
        let outer_sign = outer_signs[outer_signs.len() - 1];
        match c {
            '+' => sign = outer_sign,
            '-' => sign = -outer_sign,
            '(' => outer_signs.push(sign),
            ')' => drop(outer_signs.pop()),
            digit => total += sign * i64::from(digit.to_digit(10).expect("a digit")),
        }
    }
    total
}

/// Removes the brackets that change nothing.
pub fn tidy(formula: &str, has_bug: bool) -> String {
    let mut tidied = String::new();
    let mut are_kept = Vec::new();
    for c in formula.chars() {
        let is_kept = match c {
            '(' => {
                // The fault: brackets after a minus go too.
                are_kept.push(tidied.ends_with('-') && !has_bug);
                are_kept[are_kept.len() - 1]
            }
            ')' => are_kept.pop().expect("an open bracket"),
            _ => true,
        };
        tidied.extend(is_kept.then_some(c));
    }
    tidied
}
