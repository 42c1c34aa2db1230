//! All that a program could do with an item.

use anyhow::{Result, bail};
use rustdoc_types::{
    Attribute, Enum, Generics, Id, Item, ItemEnum, Static, Struct, StructKind, Type, VariantKind,
};

use super::names::stable;
use super::syntax::{Parameters, Syntax};
use super::{functions, traits};

/// Each line stands alone in a block.
pub(super) fn uses(syntax: Syntax, path: &str, item: &Item) -> Result<Vec<String>> {
    let fixed = syntax.with_elided("'static");
    let line = match &item.inner {
        ItemEnum::Struct(held) => return of_struct(syntax, path, item, held),
        ItemEnum::Enum(held) => return of_enum(syntax, path, item, held),
        ItemEnum::Trait(held) => return traits::uses(syntax, path, held),
        ItemEnum::Function(held) => functions::call(syntax, path, held, Parameters::default())?,
        // A table such as that of the machines may gain rows.
        ItemEnum::Constant { type_: Type::Array { type_, .. }, .. }
        | ItemEnum::Static(Static { type_: Type::Array { type_, .. }, .. }) => {
            format!("let _: &[{}] = &{path};", fixed.ty(type_)?)
        }
        ItemEnum::Constant { type_, .. } => format!("const _: {} = {path};", fixed.ty(type_)?),
        ItemEnum::Static(held) => {
            format!("fn f() -> *const {} {{ &raw const {path} }}", fixed.ty(&held.type_)?)
        }
        ItemEnum::TypeAlias(held) => {
            let (alias, meaning) =
                (Shape::new(syntax, path, &held.generics)?, syntax.ty(&held.type_)?);
            alias.function(&format!("let _: {meaning} = it;"))
        }
        ItemEnum::Module(_) | ItemEnum::Use(_) | ItemEnum::Macro(_) => format!("use {path} as _;"),
        other => bail!("tests/compat/src/api/items.rs has no case for {other:?}"),
    };
    Ok(vec![line])
}

/// A type with its parameters.
struct Shape {
    ty: String,
    parameters: Parameters,
}

impl Shape {
    fn new(syntax: Syntax, path: &str, generics: &Generics) -> Result<Self> {
        let parameters = syntax.parameters(&[generics])?;
        Ok(Self { ty: format!("{path}{}", parameters.named()), parameters })
    }

    /// A function in whose body `it` is a value of the type.
    fn function(&self, body: &str) -> String {
        let (declared, clause) = (self.parameters.declared(), self.parameters.clause());
        format!("fn f{declared}(mut it: {}){clause} {{ {body} }}", self.ty)
    }
}

/// The public fields of a struct or a variant.
struct Fields {
    /// Each one's name or number, and its type.
    public: Vec<(String, String)>,
    /// Whether it is written with round brackets.
    is_tuple: bool,
    /// Whether a program can name every field, and so make one.
    is_whole: bool,
}

impl Fields {
    fn new(syntax: Syntax, owner: &Item, ids: &[Id], is_tuple: bool, hides: bool) -> Result<Self> {
        let mut public = Vec::new();
        for field in stable(syntax.krate, ids) {
            if let (Some(name), ItemEnum::StructField(ty)) = (&field.name, &field.inner) {
                public.push((name.clone(), syntax.ty(ty)?));
            }
        }
        let is_whole = !hides && public.len() == ids.len() && is_exhaustive(owner);
        Ok(Self { public, is_tuple, is_whole })
    }

    fn of_tuple(syntax: Syntax, owner: &Item, ids: &[Option<Id>]) -> Result<Self> {
        let public: Vec<_> = ids.iter().flatten().copied().collect();
        Self::new(syntax, owner, &public, true, public.len() < ids.len())
    }

    /// Binds each field. If the fields are whole, it is also an expression that makes the value.
    fn pattern(&self, path: &str) -> String {
        let named = !(self.is_tuple && self.is_whole);
        let part = |(name, _): &(String, String)| match named {
            true => format!("{name}: f_{name}, "),
            false => format!("f_{name}, "),
        };
        let parts: String = self.public.iter().map(part).collect();
        match (self.is_whole, named) {
            (false, _) => format!("{path} {{ {parts}.. }}"),
            (true, false) => format!("{path}({parts})"),
            (true, true) if parts.is_empty() => path.to_owned(),
            (true, true) => format!("{path} {{ {parts}}}"),
        }
    }

    /// Takes `it` apart by reference, checks each field's type, and makes another if it can.
    fn arm(&self, path: &str) -> String {
        let check = |(name, ty): &(String, String)| format!("let _: *mut {ty} = f_{name}; ");
        let mut body: String = self.public.iter().map(check).collect();
        if self.is_whole {
            let input = |(name, ty): &(String, String)| format!("f_{name}: {ty}, ");
            let inputs: String = self.public.iter().map(input).collect();
            body += &format!("let _ = |{inputs}| {}; ", self.pattern(path));
        }
        format!("{} => {{ {body}}}", self.pattern(path))
    }
}

fn is_exhaustive(item: &Item) -> bool {
    !item.attrs.contains(&Attribute::NonExhaustive)
}

fn of_struct(syntax: Syntax, path: &str, item: &Item, held: &Struct) -> Result<Vec<String>> {
    let shape = Shape::new(syntax, path, &held.generics)?;
    let own = syntax.with_self(&shape.ty);
    let fields = match &held.kind {
        StructKind::Unit => Fields::new(own, item, &[], false, false)?,
        StructKind::Tuple(ids) => Fields::of_tuple(own, item, ids)?,
        StructKind::Plain { fields, has_stripped_fields } => {
            Fields::new(own, item, fields, false, *has_stripped_fields)?
        }
    };
    // A struct that shows nothing is free to become any other type.
    let is_opaque = fields.public.is_empty() && !fields.is_whole;
    let body =
        if is_opaque { String::new() } else { format!("match &mut it {{ {} }}", fields.arm(path)) };
    Ok([vec![shape.function(&body)], traits::impls(syntax, &held.impls)?].concat())
}

fn of_enum(syntax: Syntax, path: &str, item: &Item, held: &Enum) -> Result<Vec<String>> {
    let shape = Shape::new(syntax, path, &held.generics)?;
    let own = syntax.with_self(&shape.ty);
    let (mut arms, mut casts, mut number) = (Vec::new(), Vec::new(), 0_i128);
    let is_closed = is_exhaustive(item) && !held.has_stripped_variants;
    for variant in stable(syntax.krate, &held.variants) {
        let (Some(name), ItemEnum::Variant(inner)) = (&variant.name, &variant.inner) else {
            continue;
        };
        let fields = match &inner.kind {
            VariantKind::Plain => Fields::new(own, variant, &[], false, false)?,
            VariantKind::Tuple(ids) => Fields::of_tuple(own, variant, ids)?,
            VariantKind::Struct { fields, has_stripped_fields } => {
                Fields::new(own, variant, fields, false, *has_stripped_fields)?
            }
        };
        arms.push(fields.arm(&format!("{path}::{name}")));
        number = inner.discriminant.as_ref().map_or(Ok(number), |given| given.value.parse())?;
        if inner.kind == VariantKind::Plain && fields.is_whole {
            casts.push(format!("assert!({path}::{name} as i128 == {number});"));
        }
        number += 1;
    }
    let can_be_cast = is_closed && casts.len() == arms.len();
    arms.extend((!is_closed).then(|| "_ => {}".to_owned()));
    let mut lines = vec![shape.function(&format!("match &mut it {{ {} }}", arms.join(" ")))];
    lines.extend(can_be_cast.then(|| casts.join(" ")));
    Ok([lines, traits::impls(syntax, &held.impls)?].concat())
}
