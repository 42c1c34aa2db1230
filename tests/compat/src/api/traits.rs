//! Uses of a trait, and of what a type implements.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use rustdoc_types::{Id, Impl, ItemEnum, Trait};

use super::functions;
use super::names::stable;
use super::syntax::{Parameters, Syntax};

/// The compiler's own traits, which no stable program can name.
const INTERNAL: [&str; 4] = ["Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"];

/// Calls each method, and implements the trait twice: with what it demands, and with all it has.
pub(super) fn uses(syntax: Syntax, path: &str, held: &Trait) -> Result<Vec<String>> {
    ensure!(
        held.generics.params.is_empty() && held.bounds.is_empty() && !held.is_unsafe,
        "tests/compat/src/api/traits.rs has no case for such a trait"
    );
    let any =
        || Parameters { others: vec![("S".into(), format!("S: {path}"))], ..Parameters::default() };
    let (mut lines, mut demanded, mut all) = (Vec::new(), String::new(), String::new());
    for item in stable(syntax.krate, &held.items) {
        let name = item.name.as_deref().unwrap_or_default();
        let (member, of_any) = (format!("<S as {path}>::{name}"), syntax.with_self("S"));
        let (text, has_default) = match &item.inner {
            ItemEnum::Function(function) => {
                lines.push(functions::call(of_any, &member, function, any())?);
                (functions::method(syntax, name, function)?, function.has_body)
            }
            ItemEnum::AssocConst { type_, value } => {
                lines.push(functions::constant(of_any, &member, type_, &any())?);
                (format!("const {name}: {} = panic!();", syntax.ty(type_)?), value.is_some())
            }
            other => bail!("tests/compat/src/api/traits.rs has no case for {other:?}"),
        };
        all += &format!(" {text}");
        if !has_default {
            demanded += &format!(" {text}");
        }
    }
    // The type is generic so that its constants are not evaluated.
    for members in BTreeSet::from([demanded, all]) {
        lines.push(format!("struct Own<O>(O); impl<O> {path} for Own<O> {{{members} }}"));
    }
    lines.extend(held.is_dyn_compatible.then(|| format!("fn f(_: &dyn {path}) {{}}")));
    lines.extend(impls(syntax, &held.implementations)?);
    Ok(lines)
}

/// Uses the methods and constants of the inherent impls, and demands the traits of the others.
pub(super) fn impls(syntax: Syntax, ids: &[Id]) -> Result<Vec<String>> {
    let mut lines = BTreeSet::new();
    let mut demands = BTreeMap::<_, BTreeSet<_>>::new();
    for item in stable(syntax.krate, ids) {
        let ItemEnum::Impl(block) = &item.inner else { continue };
        let is_internal = |path: &str| INTERNAL.iter().any(|name| path.ends_with(name));
        match &block.trait_ {
            None => lines.extend(inherent(syntax, block)?),
            Some(_) if block.is_negative || block.blanket_impl.is_some() => {}
            Some(path) if is_internal(&path.path) => {}
            Some(path) => {
                let syntax = syntax.with_elided("'static");
                let own_type = syntax.ty(&block.for_)?;
                let syntax = syntax.with_self(&own_type);
                let mut bindings = Vec::new();
                for item in stable(syntax.krate, &block.items) {
                    if let (Some(name), ItemEnum::AssocType { type_: Some(ty), .. }) =
                        (&item.name, &item.inner)
                    {
                        bindings.push(format!("{name} = {}", syntax.ty(ty)?));
                    }
                }
                let (bound, given) =
                    (syntax.path(path, bindings)?, syntax.parameters(&[&block.generics])?);
                let key = (own_type, given.declared(), given.named(), given.predicates);
                demands.entry(key).or_default().insert(bound);
            }
        }
    }
    for ((own_type, declared, named, given), bounds) in demands {
        let demand = format!("{own_type}: {}", Vec::from_iter(bounds).join(" + "));
        let given: String = given.iter().map(|predicate| format!("{predicate}, ")).collect();
        let mut line = format!("fn f{declared}() where {given}{demand} {{}}");
        // A bound without parameters is checked where it stands, and any other at a call.
        if !declared.is_empty() {
            line += &format!(" fn g{declared}() where {given}{{ f::{named}() }}");
        }
        lines.insert(line);
    }
    Ok(lines.into_iter().collect())
}

fn inherent(syntax: Syntax, block: &Impl) -> Result<Vec<String>> {
    // The impl's own `'_` gets a name, since `Self` may stand in a result.
    let own_type = syntax.with_elided("'i").ty(&block.for_)?;
    let syntax = syntax.with_self(&own_type);
    let mut lines = Vec::new();
    for item in stable(syntax.krate, &block.items) {
        let mut outer = syntax.parameters(&[&block.generics])?;
        outer.lifetimes.extend(own_type.contains("'i>").then(|| "'i".to_owned()));
        let path = format!("<{own_type}>::{}", item.name.as_deref().unwrap_or_default());
        lines.push(match &item.inner {
            ItemEnum::Function(function) => functions::call(syntax, &path, function, outer)?,
            ItemEnum::AssocConst { type_, .. } => {
                functions::constant(syntax, &path, type_, &outer)?
            }
            other => bail!("tests/compat/src/api/traits.rs has no case for {other:?}"),
        });
    }
    Ok(lines)
}
