//! Rustdoc's types, bounds and generics as Rust text.

use anyhow::{Result, bail};
use rustdoc_types::{
    AssocItemConstraintKind, Crate, GenericArg, GenericArgs, GenericBound, GenericParamDefKind,
    Generics, Path, Term, TraitBoundModifier, Type, WherePredicate,
};

use super::names::Names;

#[derive(Clone, Copy)]
pub(super) struct Syntax<'a> {
    pub krate: &'a Crate,
    names: &'a Names,
    /// What `Self` stands for.
    pub own_type: &'a str,
    /// What a lifetime that was left out stands for.
    pub elided: &'a str,
}

/// Generics, in the pieces that a declaration and a call need.
#[derive(Default)]
pub(super) struct Parameters {
    pub lifetimes: Vec<String>,
    /// Types and constants: each one's name, and its declaration.
    pub others: Vec<(String, String)>,
    pub predicates: Vec<String>,
}

impl Parameters {
    /// `<'a, T, const N: usize>`, or nothing.
    pub fn declared(&self) -> String {
        angled(self.lifetimes.iter().chain(self.others.iter().map(|other| &other.1)))
    }

    /// `<'a, T, N>`, or nothing.
    pub fn named(&self) -> String {
        angled(self.lifetimes.iter().chain(self.others.iter().map(|other| &other.0)))
    }

    /// ` where T: Copy`, or nothing.
    pub fn clause(&self) -> String {
        match &self.predicates[..] {
            [] => String::new(),
            all => format!(" where {}", all.join(", ")),
        }
    }
}

pub(super) fn angled<'a>(parts: impl IntoIterator<Item = &'a String>) -> String {
    let parts: Vec<_> = parts.into_iter().map(String::as_str).collect();
    if parts.is_empty() { String::new() } else { format!("<{}>", parts.join(", ")) }
}

fn join<T>(items: &[T], between: &str, text: impl Fn(&T) -> Result<String>) -> Result<String> {
    Ok(items.iter().map(text).collect::<Result<Vec<_>>>()?.join(between))
}

impl<'a> Syntax<'a> {
    pub fn new(krate: &'a Crate, names: &'a Names) -> Self {
        Self { krate, names, own_type: "Self", elided: "'_" }
    }

    pub fn with_self(self, own_type: &'a str) -> Self {
        Self { own_type, ..self }
    }

    pub fn with_elided(self, elided: &'a str) -> Self {
        Self { elided, ..self }
    }

    pub fn ty(self, ty: &Type) -> Result<String> {
        Ok(match ty {
            Type::ResolvedPath(path) => self.path(path, Vec::new())?,
            Type::Generic(name) if name == "Self" => self.own_type.to_owned(),
            Type::Primitive(name) if name == "never" => "!".to_owned(),
            Type::Generic(name) | Type::Primitive(name) => name.clone(),
            Type::Tuple(types) => format!("({})", join(types, " ", |it| Ok(self.ty(it)? + ","))?),
            Type::Slice(item) => format!("[{}]", self.ty(item)?),
            Type::Array { type_, len } => format!("[{}; {len}]", self.ty(type_)?),
            Type::ImplTrait(bounds) => format!("(impl {})", self.bounds(bounds)?),
            Type::DynTrait(object) => {
                let traits = join(&object.traits, " + ", |it| self.path(&it.trait_, Vec::new()))?;
                let lifetime =
                    object.lifetime.as_ref().map(|it| format!(" + {}", self.lifetime(it)));
                format!("(dyn {traits}{})", lifetime.unwrap_or_default())
            }
            Type::BorrowedRef { lifetime, is_mutable, type_ } => {
                let lifetime = self.lifetime(lifetime.as_deref().unwrap_or("'_"));
                let lifetime = if lifetime == "'_" { String::new() } else { lifetime + " " };
                format!("&{lifetime}{}{}", if *is_mutable { "mut " } else { "" }, self.ty(type_)?)
            }
            Type::RawPointer { is_mutable, type_ } => {
                format!("*{} {}", if *is_mutable { "mut" } else { "const" }, self.ty(type_)?)
            }
            Type::FunctionPointer(pointer) => {
                let inner = self.with_elided("'_");
                let inputs = join(&pointer.sig.inputs, ", ", |(_, ty)| inner.ty(ty))?;
                format!("fn({inputs}){}", inner.returns(pointer.sig.output.as_ref())?)
            }
            Type::QualifiedPath { name, self_type, trait_: Some(of), args: None } => {
                format!("<{} as {}>::{name}", self.ty(self_type)?, self.path(of, Vec::new())?)
            }
            other => bail!("tests/compat/src/api/syntax.rs has no case for {other:?}"),
        })
    }

    /// ` -> T`, or nothing.
    pub fn returns(self, output: Option<&Type>) -> Result<String> {
        output.map_or(Ok(String::new()), |ty| Ok(format!(" -> {}", self.ty(ty)?)))
    }

    /// A path with its arguments, and after them `more`.
    pub fn path(self, path: &Path, mut more: Vec<String>) -> Result<String> {
        let (name, mut parts) = (self.names.of(self.krate, path.id)?, Vec::new());
        match path.args.as_deref() {
            Some(GenericArgs::Parenthesized { inputs, output }) => {
                let inner = self.with_elided("'_");
                let inputs = join(inputs, ", ", |ty| inner.ty(ty))?;
                return Ok(format!("{name}({inputs}){}", inner.returns(output.as_ref())?));
            }
            Some(GenericArgs::AngleBracketed { args, constraints }) => {
                for argument in args {
                    parts.push(match argument {
                        GenericArg::Lifetime(lifetime) => self.lifetime(lifetime),
                        GenericArg::Type(ty) => self.ty(ty)?,
                        GenericArg::Const(constant) => constant.expr.clone(),
                        GenericArg::Infer => "_".to_owned(),
                    });
                }
                for constraint in constraints {
                    let AssocItemConstraintKind::Equality(Term::Type(ty)) = &constraint.binding
                    else {
                        bail!("tests/compat/src/api/syntax.rs has no case for {constraint:?}")
                    };
                    parts.push(format!("{} = {}", constraint.name, self.ty(ty)?));
                }
            }
            Some(GenericArgs::ReturnTypeNotation) | None => {}
        }
        parts.append(&mut more);
        Ok(name + &angled(&parts))
    }

    fn lifetime(self, lifetime: &str) -> String {
        if lifetime == "'_" { self.elided } else { lifetime }.to_owned()
    }

    pub fn bounds(self, bounds: &[GenericBound]) -> Result<String> {
        join(bounds, " + ", |bound| match bound {
            GenericBound::TraitBound { trait_, modifier, .. } => {
                let mark = if *modifier == TraitBoundModifier::Maybe { "?" } else { "" };
                Ok(format!("{mark}{}", self.path(trait_, Vec::new())?))
            }
            GenericBound::Outlives(lifetime) => Ok(self.lifetime(lifetime)),
            other => bail!("tests/compat/src/api/syntax.rs has no case for {other:?}"),
        })
    }

    /// The parameters of all these together. An `impl Trait` argument declares none.
    pub fn parameters(self, all: &[&Generics]) -> Result<Parameters> {
        let mut found = Parameters::default();
        for parameter in all.iter().flat_map(|generics| &generics.params) {
            let name = parameter.name.clone();
            match &parameter.kind {
                GenericParamDefKind::Lifetime { outlives } => {
                    found.predicates.extend(outlives.iter().map(|it| format!("{name}: {it}")));
                    found.lifetimes.push(name);
                }
                GenericParamDefKind::Type { is_synthetic: true, .. } => {}
                GenericParamDefKind::Type { bounds, .. } => {
                    if !bounds.is_empty() {
                        found.predicates.push(format!("{name}: {}", self.bounds(bounds)?));
                    }
                    found.others.push((name.clone(), name));
                }
                GenericParamDefKind::Const { type_, .. } => {
                    found.others.push((name.clone(), format!("const {name}: {}", self.ty(type_)?)));
                }
            }
        }
        for predicate in all.iter().flat_map(|generics| &generics.where_predicates) {
            let WherePredicate::BoundPredicate { type_, bounds, .. } = predicate else {
                bail!("tests/compat/src/api/syntax.rs has no case for {predicate:?}")
            };
            found.predicates.push(format!("{}: {}", self.ty(type_)?, self.bounds(bounds)?));
        }
        Ok(found)
    }
}
