//! JSON as key paths, such as `.levels[].rungs[].elo`.

use serde_json::Value;

use crate::Facts;

/// The type of each key path in `json`. The subjects are `NAME PATH`.
pub fn json_facts(name: &str, json: &Value) -> Facts {
    let mut facts = Facts::default();
    add_paths(&mut facts, &format!("{name} "), json);
    facts
}

fn add_paths(facts: &mut Facts, parent: &str, json: &Value) {
    let children: Vec<_> = match json {
        Value::Array(items) => items.iter().map(|item| (format!("{parent}[]"), item)).collect(),
        Value::Object(map) => map.iter().map(|(key, it)| (format!("{parent}.{key}"), it)).collect(),
        _ => return,
    };
    for (path, child) in children {
        add_paths(facts, &path, child);
        facts.add(path, type_of(child));
    }
}

fn type_of(json: &Value) -> &'static str {
    match json {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// A line for each value of `then` that is missing or different in `now`, which may have more keys.
pub fn lost_values(then: &Value, now: &Value) -> Vec<String> {
    let below = |step: String, then, now| {
        lost_values(then, now).into_iter().map(move |rest| format!("{step}{rest}"))
    };
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            let of_key = |(key, then)| match now.get(key) {
                Some(now) => below(format!(".{key}"), then, now).collect(),
                None => vec![format!(".{key} is gone")],
            };
            then.iter().flat_map(of_key).collect()
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            let pairs = then.iter().zip(now).enumerate();
            pairs.flat_map(|(index, (then, now))| below(format!("[{index}]"), then, now)).collect()
        }
        _ if then == now => Vec::new(),
        _ => vec![format!(" was {then}, and is now {now}")],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_items_of_an_array_share_their_paths() {
        assert_eq!(
            json_facts("run", &json!({ "a": [{ "b": 1.0 }, { "b": null, "c": 1 }] })).to_string(),
            "run .a: array\nrun .a[]: object\nrun .a[].b: null\nrun .a[].b: number\n\
             run .a[].c: integer\n"
        );
    }

    #[test]
    fn a_new_key_loses_nothing() {
        let then = json!({ "a": [{ "b": 1, "c": null }], "d": [1] });
        let more = json!({ "a": [{ "b": 1, "c": null, "e": 0 }], "d": [1] });
        assert_eq!(lost_values(&then, &more), [""; 0]);
        assert_eq!(
            lost_values(&then, &json!({ "a": [{ "b": 2 }], "d": [] })),
            [".a[0].b was 1, and is now 2", ".a[0].c is gone", ".d was [1], and is now []"]
        );
    }
}
