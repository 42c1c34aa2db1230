//! Calls of functions, and their signatures.

use anyhow::Result;
use rustdoc_types::{Function, Type};

use super::syntax::{Parameters, Syntax, angled};

/// A function with the signature of `path`, which calls it. `outer` are the impl's generics.
pub(super) fn call(
    syntax: Syntax,
    path: &str,
    function: &Function,
    mut outer: Parameters,
) -> Result<String> {
    let own = syntax.parameters(&[&function.generics])?;
    let named = angled(own.others.iter().map(|other| &other.0));
    let turbofish = if named.is_empty() { named } else { format!("::{named}") };
    outer.lifetimes.extend(own.lifetimes);
    outer.others.extend(own.others);
    outer.predicates.extend(own.predicates);

    // A method's result borrows from `self`, which a free function has to say.
    let borrows_self = matches!(
        function.sig.inputs.first(),
        Some((name, Type::BorrowedRef { lifetime: None, .. })) if name == "self"
    );
    outer.lifetimes.extend(borrows_self.then(|| "'s".to_owned()));
    let of_self = if borrows_self { syntax.with_elided("'s") } else { syntax };
    let (mut inputs, mut arguments) = (Vec::new(), Vec::new());
    for (index, (name, ty)) in function.sig.inputs.iter().enumerate() {
        inputs.push(format!("a{index}: {}", if name == "self" { of_self } else { syntax }.ty(ty)?));
        arguments.push(format!("a{index}"));
    }
    Ok(format!(
        "{}fn f{}({}){}{} {{ {path}{turbofish}({}) }}",
        qualifiers(function),
        outer.declared(),
        inputs.join(", "),
        of_self.returns(function.sig.output.as_ref())?,
        outer.clause(),
        arguments.join(", ")
    ))
}

/// A trait's method, as an implementation has it.
pub(super) fn method(syntax: Syntax, name: &str, function: &Function) -> Result<String> {
    let parameters = syntax.parameters(&[&function.generics])?;
    let input = |(name, ty): &(String, Type)| {
        Ok(format!("{}: {}", if name == "self" { "self" } else { "_" }, syntax.ty(ty)?))
    };
    Ok(format!(
        "{}fn {name}{}({}){}{} {{ loop {{}} }}",
        qualifiers(function),
        parameters.declared(),
        function.sig.inputs.iter().map(input).collect::<Result<Vec<_>>>()?.join(", "),
        syntax.returns(function.sig.output.as_ref())?,
        parameters.clause()
    ))
}

fn qualifiers(function: &Function) -> String {
    let all = [(function.header.is_const, "const "), (function.header.is_unsafe, "unsafe ")];
    all.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect()
}

/// A function that reads the associated constant `path`.
pub(super) fn constant(
    syntax: Syntax,
    path: &str,
    ty: &Type,
    outer: &Parameters,
) -> Result<String> {
    let ty = syntax.with_elided("'static").ty(ty)?;
    Ok(format!("const fn f{}() -> {ty}{} {{ {path} }}", outer.declared(), outer.clause()))
}
