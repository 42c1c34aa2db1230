; The ROM of the rig's X16. Each entry hands the registers to kernal.rs, and takes them back.

REGISTERS = $9F60               ; A, X, Y and the flags
CALL      = $9F64               ; takes the low byte of the entry's last address
IRQ       = $0314

.export handler

.code
call:   php
        sei
        sta REGISTERS
        stx REGISTERS+1
        sty REGISTERS+2
        pla
        sta REGISTERS+3
        pla
        sta CALL
        pla
        lda REGISTERS+3
        pha
        lda REGISTERS
        ldx REGISTERS+1
        ldy REGISTERS+2
        plp
        rts

interrupt:
        pha
        txa
        pha
        tya
        pha
        jmp (IRQ)

handler:
        lda #0
        sta CALL
        pla
        tay
        pla
        tax
        pla
        rti

.segment "MORE_JUMPS"
        .repeat 8
        jsr call
        .endrepeat

.segment "JUMPS"
        .repeat ($FFF3 - $FF81) / 3
        jsr call
        .endrepeat

.segment "VECTORS"
        .addr interrupt
