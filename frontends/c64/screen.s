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

.include "../kit/cell.inc"
c64_cell:
        set_glyph screen, COLOURS
        show WITH_IO
        lda colour
        sta (address),y
        show ALL_RAM
        rts
