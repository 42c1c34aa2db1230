//! The 151 documented opcodes of the NMOS 6502.

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Adc, And, Asl, Bcc, Bcs, Beq, Bit, Bmi, Bne, Bpl, Brk, Bvc, Bvs, Clc,
    Cld, Cli, Clv, Cmp, Cpx, Cpy, Dec, Dex, Dey, Eor, Inc, Inx, Iny, Jmp,
    Jsr, Lda, Ldx, Ldy, Lsr, Nop, Ora, Pha, Php, Pla, Plp, Rol, Ror, Rti,
    Rts, Sbc, Sec, Sed, Sei, Sta, Stx, Sty, Tax, Tay, Tsx, Txa, Txs, Tya,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Implied,
    Accumulator,
    Immediate,
    Relative,
    Zero,
    ZeroX,
    ZeroY,
    IndirectX,
    IndirectY,
    Absolute,
    AbsoluteX,
    AbsoluteY,
    Indirect,
}

impl Mode {
    /// The length of an instruction, opcode included.
    pub(crate) const fn bytes(self) -> u16 {
        match self {
            Self::Implied | Self::Accumulator => 1,
            Self::Absolute | Self::AbsoluteX | Self::AbsoluteY | Self::Indirect => 3,
            _ => 2,
        }
    }
}

/// Hands the rows `opcode operation mode cycles` to a macro, so that running and disassembling
/// share one table. The cycles leave out what a taken branch or a read across a page adds.
macro_rules! with_opcodes {
    ($user:ident) => {
        $user! {
            0x61 Adc IndirectX 6, 0x65 Adc Zero 3, 0x69 Adc Immediate 2,
            0x6D Adc Absolute 4, 0x71 Adc IndirectY 5, 0x75 Adc ZeroX 4,
            0x79 Adc AbsoluteY 4, 0x7D Adc AbsoluteX 4,
            0x21 And IndirectX 6, 0x25 And Zero 3, 0x29 And Immediate 2,
            0x2D And Absolute 4, 0x31 And IndirectY 5, 0x35 And ZeroX 4,
            0x39 And AbsoluteY 4, 0x3D And AbsoluteX 4,
            0x06 Asl Zero 5, 0x0A Asl Accumulator 2, 0x0E Asl Absolute 6,
            0x16 Asl ZeroX 6, 0x1E Asl AbsoluteX 7,
            0x90 Bcc Relative 2,
            0xB0 Bcs Relative 2,
            0xF0 Beq Relative 2,
            0x24 Bit Zero 3, 0x2C Bit Absolute 4,
            0x30 Bmi Relative 2,
            0xD0 Bne Relative 2,
            0x10 Bpl Relative 2,
            0x00 Brk Implied 7,
            0x50 Bvc Relative 2,
            0x70 Bvs Relative 2,
            0x18 Clc Implied 2,
            0xD8 Cld Implied 2,
            0x58 Cli Implied 2,
            0xB8 Clv Implied 2,
            0xC1 Cmp IndirectX 6, 0xC5 Cmp Zero 3, 0xC9 Cmp Immediate 2,
            0xCD Cmp Absolute 4, 0xD1 Cmp IndirectY 5, 0xD5 Cmp ZeroX 4,
            0xD9 Cmp AbsoluteY 4, 0xDD Cmp AbsoluteX 4,
            0xE0 Cpx Immediate 2, 0xE4 Cpx Zero 3, 0xEC Cpx Absolute 4,
            0xC0 Cpy Immediate 2, 0xC4 Cpy Zero 3, 0xCC Cpy Absolute 4,
            0xC6 Dec Zero 5, 0xCE Dec Absolute 6, 0xD6 Dec ZeroX 6,
            0xDE Dec AbsoluteX 7,
            0xCA Dex Implied 2,
            0x88 Dey Implied 2,
            0x41 Eor IndirectX 6, 0x45 Eor Zero 3, 0x49 Eor Immediate 2,
            0x4D Eor Absolute 4, 0x51 Eor IndirectY 5, 0x55 Eor ZeroX 4,
            0x59 Eor AbsoluteY 4, 0x5D Eor AbsoluteX 4,
            0xE6 Inc Zero 5, 0xEE Inc Absolute 6, 0xF6 Inc ZeroX 6,
            0xFE Inc AbsoluteX 7,
            0xE8 Inx Implied 2,
            0xC8 Iny Implied 2,
            0x4C Jmp Absolute 3, 0x6C Jmp Indirect 5,
            0x20 Jsr Absolute 6,
            0xA1 Lda IndirectX 6, 0xA5 Lda Zero 3, 0xA9 Lda Immediate 2,
            0xAD Lda Absolute 4, 0xB1 Lda IndirectY 5, 0xB5 Lda ZeroX 4,
            0xB9 Lda AbsoluteY 4, 0xBD Lda AbsoluteX 4,
            0xA2 Ldx Immediate 2, 0xA6 Ldx Zero 3, 0xAE Ldx Absolute 4,
            0xB6 Ldx ZeroY 4, 0xBE Ldx AbsoluteY 4,
            0xA0 Ldy Immediate 2, 0xA4 Ldy Zero 3, 0xAC Ldy Absolute 4,
            0xB4 Ldy ZeroX 4, 0xBC Ldy AbsoluteX 4,
            0x46 Lsr Zero 5, 0x4A Lsr Accumulator 2, 0x4E Lsr Absolute 6,
            0x56 Lsr ZeroX 6, 0x5E Lsr AbsoluteX 7,
            0xEA Nop Implied 2,
            0x01 Ora IndirectX 6, 0x05 Ora Zero 3, 0x09 Ora Immediate 2,
            0x0D Ora Absolute 4, 0x11 Ora IndirectY 5, 0x15 Ora ZeroX 4,
            0x19 Ora AbsoluteY 4, 0x1D Ora AbsoluteX 4,
            0x48 Pha Implied 3,
            0x08 Php Implied 3,
            0x68 Pla Implied 4,
            0x28 Plp Implied 4,
            0x26 Rol Zero 5, 0x2A Rol Accumulator 2, 0x2E Rol Absolute 6,
            0x36 Rol ZeroX 6, 0x3E Rol AbsoluteX 7,
            0x66 Ror Zero 5, 0x6A Ror Accumulator 2, 0x6E Ror Absolute 6,
            0x76 Ror ZeroX 6, 0x7E Ror AbsoluteX 7,
            0x40 Rti Implied 6,
            0x60 Rts Implied 6,
            0xE1 Sbc IndirectX 6, 0xE5 Sbc Zero 3, 0xE9 Sbc Immediate 2,
            0xED Sbc Absolute 4, 0xF1 Sbc IndirectY 5, 0xF5 Sbc ZeroX 4,
            0xF9 Sbc AbsoluteY 4, 0xFD Sbc AbsoluteX 4,
            0x38 Sec Implied 2,
            0xF8 Sed Implied 2,
            0x78 Sei Implied 2,
            0x81 Sta IndirectX 6, 0x85 Sta Zero 3, 0x8D Sta Absolute 4,
            0x91 Sta IndirectY 6, 0x95 Sta ZeroX 4, 0x99 Sta AbsoluteY 5,
            0x9D Sta AbsoluteX 5,
            0x86 Stx Zero 3, 0x8E Stx Absolute 4, 0x96 Stx ZeroY 4,
            0x84 Sty Zero 3, 0x8C Sty Absolute 4, 0x94 Sty ZeroX 4,
            0xAA Tax Implied 2,
            0xA8 Tay Implied 2,
            0xBA Tsx Implied 2,
            0x8A Txa Implied 2,
            0x9A Txs Implied 2,
            0x98 Tya Implied 2,
        }
    };
}
pub(crate) use with_opcodes;

/// What a documented opcode means.
pub(crate) fn decode(opcode: u8) -> Option<(Operation, Mode)> {
    macro_rules! lookup {
        ($($opcode:literal $operation:ident $mode:ident $cycles:literal,)*) => {
            match opcode {
                $($opcode => Some((Operation::$operation, Mode::$mode)),)*
                _ => None,
            }
        };
    }
    with_opcodes!(lookup)
}
