//! The instructions that compute or touch memory.

use super::body::{Body, range};
use super::constants::POINTER_FLAGS;
use super::tokens::Tokens;
use super::types::{Type, starts_type};
use super::{floating_point, function_pointer, intrinsics};
use crate::error::{Error, Result};
use crate::wide::{Address, Binary, Bits, Compare, Global, Op, Operand, Relation, Storage, mask};

impl<'a> Body<'_, 'a> {
    pub fn instruction(&mut self, tokens: &mut Tokens<'a>) -> Result<Operand> {
        tokens.flags(&["tail", "musttail", "notail"]);
        let opcode = tokens.take()?;
        if opcode == "getelementptr" {
            return self.element_address(tokens);
        }
        let flags = tokens
            .flags(&["nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "atomic", "volatile"]);
        let volatile = flags.contains(&"volatile") || flags.contains(&"atomic");
        if let Some(op) = binary(opcode, flags.contains(&"nuw")) {
            let (bits, a, b) = self.pair(tokens)?;
            return Ok(self.build().binary(op, bits, a, b));
        }
        Ok(match opcode {
            "icmp" => self.comparison(tokens)?,
            "zext" | "trunc" | "sext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" => {
                let (from, value) = self.typed(tokens)?;
                tokens.expect("to")?;
                let to = self.kind(tokens)?.bits()?;
                match opcode {
                    "sext" => self.build().sign_extend(from, to, value),
                    _ => self.build().resize(from, to, value),
                }
            }
            "freeze" => self.typed(tokens)?.1,
            "select" => {
                let condition = self.typed(tokens)?.1;
                let ((bits, a), (_, b)) = (self.typed(tokens)?, self.typed(tokens)?);
                self.build().select(bits, condition, a, b)
            }
            "load" => self.load(tokens, volatile)?,
            "store" => {
                let ((bits, value), (_, address)) = (self.typed(tokens)?, self.typed(tokens)?);
                self.build().push(0, Op::Store { bits, value, address, volatile })
            }
            "alloca" => self.stack_slot(tokens)?,
            "extractvalue" | "insertvalue" => self.member(tokens, opcode == "insertvalue")?,
            "call" => self.call(tokens)?,
            "addrspacecast" => return Err(function_pointer()),
            "uitofp" | "sitofp" | "fadd" | "fsub" | "fmul" | "fdiv" | "fneg" | "fcmp" => {
                return Err(floating_point());
            }
            _ => return Err(Error::new(format!("the instruction `{opcode}` is not supported"))),
        })
    }

    fn pair(&mut self, tokens: &mut Tokens<'a>) -> Result<(Bits, Operand, Operand)> {
        let kind = self.kind(tokens)?;
        let a = self.value(tokens, &kind)?;
        tokens.expect(",")?;
        Ok((kind.bits()?, a, self.value(tokens, &kind)?))
    }

    fn comparison(&mut self, tokens: &mut Tokens<'a>) -> Result<Operand> {
        let predicate = tokens.take()?;
        let (bits, a, b) = self.pair(tokens)?;
        let ordered = if predicate.starts_with('s') { Relation::Less } else { Relation::Below };
        let (relation, negated, a, b) = match predicate {
            "eq" | "ne" => (Relation::Equal, predicate == "ne", a, b),
            "ult" | "slt" => (ordered, false, a, b),
            "uge" | "sge" => (ordered, true, a, b),
            "ugt" | "sgt" => (ordered, false, b, a),
            "ule" | "sle" => (ordered, true, b, a),
            _ => return Err(Error::new(format!("`{predicate}` is no comparison"))),
        };
        Ok(self.build().push(1, Op::Compare(Compare { relation, negated, bits, a, b })))
    }

    fn load(&mut self, tokens: &mut Tokens<'a>, volatile: bool) -> Result<Operand> {
        let bits = self.kind(tokens)?.bits()?;
        let address = self.typed(tokens)?.1;
        let loaded = self.build().push(bits, Op::Load { address, volatile });
        let node = tokens.after("!range").and_then(|name| self.parser.source.metadata.get(name));
        if let (Some(node), Operand::Value(value)) = (node, loaded) {
            let node = Tokens::new(node);
            let one_range = node.rest().iter().filter(|&&token| token == ",").count() == 1;
            if one_range && tokens.rest().contains(&"!noundef") {
                self.function.values[value].range = range(node.rest(), bits);
            }
        }
        Ok(loaded)
    }

    fn stack_slot(&mut self, tokens: &mut Tokens<'a>) -> Result<Operand> {
        let size = self.kind(tokens)?.size();
        let align = tokens.after("align").and_then(|align| align.parse().ok()).unwrap_or(1);
        if tokens.accept(",") && tokens.peek() != "align" {
            return Err(Error::new("a local of variable size is not supported"));
        }
        if align >= 256 {
            return Err(Error::new("a page-aligned local is not supported; make it a static"));
        }
        let module = &mut self.parser.module;
        let storage = Storage::Frame(module.functions.len());
        module.globals.push(Global { storage, align, bytes: vec![0; size], ..Global::default() });
        Ok(Operand::Address(Address::of(module.globals.len() - 1)))
    }

    fn element_address(&mut self, tokens: &mut Tokens<'a>) -> Result<Operand> {
        let add = Binary::Add { no_wrap: tokens.flags(POINTER_FLAGS).contains(&"nuw") };
        let mut kind = Type::Array(1, Box::new(self.kind(tokens)?));
        let mut address = self.typed(tokens)?.1;
        while tokens.accept(",") && !tokens.peek().starts_with('!') {
            let (bits, index) = self.typed(tokens)?;
            let index = self.build().sign_extend(bits, 16, index);
            let (delta, member) = match (&kind, index) {
                (Type::Array(_, element), _) => {
                    (self.build().by(Binary::Mul, 16, index, element.size() as u16), &**element)
                }
                (_, Operand::Const(field)) => {
                    let (offset, member) = kind.member(field as usize)?;
                    (Operand::Const(offset as u128), member)
                }
                _ => return Err(Error::new("a field's number is not constant")),
            };
            address = self.build().binary(add, 16, address, delta);
            kind = member.clone();
        }
        Ok(address)
    }

    fn member(&mut self, tokens: &mut Tokens<'a>, insert: bool) -> Result<Operand> {
        let mut kind = self.kind(tokens)?;
        let (bits, whole) = (kind.bits()?, self.value(tokens, &kind)?);
        let field = if insert { Some(self.typed(tokens)?) } else { None };
        let mut shift = 0;
        while tokens.accept(",") && !tokens.peek().starts_with('!') {
            let (offset, member) = kind.member(tokens.number()?)?;
            shift += 8 * offset as Bits;
            kind = member.clone();
        }
        let (field_bits, mut build) = (kind.bits()?, self.build());
        Ok(if let Some(field) = field {
            let hole = mask(field_bits.next_multiple_of(8)) << shift;
            let cleared = build.by(Binary::And, bits, whole, !hole);
            build.pack((bits, cleared), field, shift)
        } else if field_bits == 1 {
            // The byte of a flag holds nothing else, so it needs no mask.
            let shifted = build.by(Binary::LShr, bits, whole, shift);
            let byte = build.resize(bits, 8, shifted);
            build.differ(8, byte, Operand::Const(0))
        } else {
            let shifted = build.by(Binary::LShr, bits, whole, shift);
            build.resize(bits, field_bits, shifted)
        })
    }

    fn call(&mut self, tokens: &mut Tokens<'a>) -> Result<Operand> {
        tokens.skip_until(starts_type)?;
        let bits = self.kind(tokens)?.bits()?;
        let name = tokens.take()?;
        match name {
            "asm" => return Err(Error::new("inline assembly is not supported; call a routine")),
            "(" => return Err(Error::new("variadic calls are not supported")),
            _ if intrinsics::is_ignored(name) => return Ok(Operand::Const(0)),
            _ if !name.starts_with('@') => return Err(function_pointer()),
            _ => tokens.expect("(")?,
        }
        let mut arguments = Vec::new();
        while !tokens.accept(")") {
            arguments.push(self.typed(tokens)?);
        }
        if let Some(intrinsic) = name.strip_prefix("@llvm.") {
            return intrinsics::expand(&mut self.build(), intrinsic, bits, &arguments);
        }
        let callee = self.parser.callee(name)?;
        Ok(self.build().push(bits, Op::Call(callee, arguments)))
    }
}

fn binary(opcode: &str, no_wrap: bool) -> Option<Binary> {
    Some(match opcode {
        "add" => Binary::Add { no_wrap },
        "sub" => Binary::Sub,
        "mul" => Binary::Mul,
        "udiv" => Binary::UDiv,
        "urem" => Binary::URem,
        "sdiv" => Binary::SDiv,
        "srem" => Binary::SRem,
        "and" => Binary::And,
        "or" => Binary::Or,
        "xor" => Binary::Xor,
        "shl" => Binary::Shl,
        "lshr" => Binary::LShr,
        "ashr" => Binary::AShr,
        _ => return None,
    })
}
