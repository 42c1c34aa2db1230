; The screen's characters, and their colours among the I/O chips.

.include "c64.inc"
.importzp ferric_args
.import c64_glyphs
.export c64_clear, c64_cell

.segment "SCREEN"
screen: .res 1024
        .assert screen = $0400 .and c64_glyphs = $0800, lderror, "start.s has told the VIC so"

.segment "STARTUP"
; Glyph 0 is black in any colour.
c64_clear:
        lda #0
        tax
:       .repeat 4, page
        sta screen + page * 256,x
        .endrepeat
        inx
        bne :-
        rts

column  = ferric_args
row     = ferric_args+1
glyph   = ferric_args+2
colour  = ferric_args+3
address = ferric_args+4
c64_cell:
        lda #0
        sta address+1
        lda row                 ; times 40
        asl a
        asl a
        adc row
        asl a
        .repeat 2
        asl a
        rol address+1
        .endrepeat
        sta address
        lda address+1
        ora #>screen
        sta address+1
        ldy column
        lda glyph
        sta (address),y
        lda address+1
        eor #>screen ^ >COLOURS
        sta address+1
        show WITH_IO
        lda colour
        sta (address),y
        show ALL_RAM
        rts
