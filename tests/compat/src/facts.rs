//! Statements about an interface, and when a later one keeps an earlier.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

/// A set of claims about subjects. As text each is a line, `SUBJECT: CLAIM`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts(BTreeMap<String, BTreeSet<String>>);

impl Facts {
    /// Adds one fact.
    pub fn add(&mut self, subject: impl Into<String>, claim: impl Into<String>) {
        self.0.entry(subject.into()).or_default().insert(claim.into());
    }

    /// Adds all of `other`.
    pub fn merge(&mut self, other: Self) {
        for (subject, claims) in other.0 {
            self.0.entry(subject).or_default().extend(claims);
        }
    }

    /// Keeps the facts whose subject is `wanted`.
    pub(crate) fn retain(&mut self, wanted: impl Fn(&str) -> bool) {
        self.0.retain(|subject, _| wanted(subject));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A line for each of these facts that `today` does not keep.
    pub(crate) fn broken_by(&self, today: &Self) -> Vec<String> {
        let mut broken = Vec::new();
        for (subject, claims) in &self.0 {
            let Some(current) = today.0.get(subject) else {
                broken.push(format!("{subject} is gone"));
                continue;
            };
            for claim in claims.iter().filter(|then| !current.iter().any(|now| keeps(then, now))) {
                broken.push(format!("{subject} had {claim:?}, and now has {current:?}"));
            }
        }
        broken
    }
}

/// Whether all that worked under the claim `then` works under the claim `now`.
fn keeps(then: &str, now: &str) -> bool {
    let words = |claim| str::split(claim, ' ').collect::<Vec<_>>();
    let is_in_order = |low: &str, high: &str| {
        low.parse::<i64>().is_ok_and(|low| high.parse().is_ok_and(|high: i64| low <= high))
    };
    match (&words(then)[..], &words(now)[..]) {
        (["min", then], ["min", now]) => is_in_order(now, then),
        (["max", then], ["max", now]) => is_in_order(then, now),
        (["needs", then @ ..], ["needs", now @ ..]) => now.iter().all(|need| then.contains(need)),
        // A null that was recorded shows that a key is there, and nothing of its type.
        (["null"], _) | (["number"], ["integer"]) => true,
        _ => then == now,
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (subject, claims) in &self.0 {
            claims.iter().try_for_each(|claim| writeln!(f, "{subject}: {claim}"))?;
        }
        Ok(())
    }
}

impl FromStr for Facts {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut facts = Self::default();
        for (number, line) in (1..).zip(text.lines()) {
            let fact = line.split_once(": ");
            let (subject, claim) =
                fact.with_context(|| format!("line {number} is not `SUBJECT: CLAIM`"))?;
            facts.add(subject, claim);
        }
        Ok(facts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_addition_is_no_break_and_a_loss_or_a_change_is() {
        let facts = |text: &str| text.parse::<Facts>().unwrap();
        let then = facts("--a: switch\n--b: accepts x\n");
        assert_eq!(facts(&then.to_string()), then);
        let wider = facts("--a: switch\n--b: accepts x\n--b: accepts y\n--c: switch");
        assert_eq!(then.broken_by(&wider), [""; 0]);
        assert_eq!(
            then.broken_by(&facts("--b: accepts y")),
            ["--a is gone", r#"--b had "accepts x", and now has {"accepts y"}"#]
        );
    }

    #[test]
    fn a_claim_may_only_widen() {
        for (narrow, wide) in [
            ("min 10", "min -9"),
            ("max 9", "max 10"),
            ("needs --a 1", "needs 1"),
            ("needs --a", "needs"),
            ("number", "integer"),
            ("null", "string"),
        ] {
            assert!(keeps(narrow, wide) && !keeps(wide, narrow), "{narrow} and {wide}");
        }
    }
}
