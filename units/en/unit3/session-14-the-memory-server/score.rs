// The score worker. In: the query on the first line, then one vector a line, as numbers
// separated by spaces. Out: one cosine a line. Bad input: a message on stderr, and status 1.

use std::io::{self, BufRead};
use std::process::exit;

/// The vector on this line scaled to length 1, or left at zero. None if it is not a vector.
fn unit(line: &str) -> Option<Vec<f64>> {
    let values: Vec<f64> = line
        .split_whitespace()
        .map(|field| field.parse().ok().filter(|value: &f64| value.is_finite()))
        .collect::<Option<_>>()?;
    let length = values.iter().fold(0.0_f64, |sum, value| sum.hypot(*value));
    let scale = |value: &f64| if length > 0.0 { value / length } else { 0.0 };
    (!values.is_empty()).then(|| values.iter().map(scale).collect())
}

fn refuse(number: usize, problem: &str) -> ! {
    eprintln!("line {number}: {problem}");
    exit(1)
}

fn main() {
    let mut query = Vec::new();
    for (number, line) in (1..).zip(io::stdin().lock().lines()) {
        let Some(vector) = line.ok().and_then(|line| unit(&line)) else {
            refuse(number, "not a vector of finite numbers")
        };
        if number == 1 {
            query = vector;
        } else if vector.len() != query.len() {
            let (found, wanted) = (vector.len(), query.len());
            refuse(number, &format!("{found} numbers, but the query has {wanted}"));
        } else {
            let cosine: f64 = query.iter().zip(&vector).map(|(a, b)| a * b).sum();
            println!("{cosine}");
        }
    }
}
