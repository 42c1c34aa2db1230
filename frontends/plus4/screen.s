; The screen's characters, and their colours a kilobyte below them.

.include "plus4.inc"
.importzp ferric_args
.export plus4_clear, plus4_cell

.segment "SCREEN"
        .assert * = COLOURS, lderror, "start.s has told the TED so"
        .res 2048

.segment "STARTUP"
; Glyph 0 is black in any colour.
plus4_clear:
        lda #0
        tax
:       .repeat 4, page
        sta CHARACTERS + page * 256,x
        .endrepeat
        inx
        bne :-
        rts

.include "../kit/cell.inc"
plus4_cell:
        set_glyph CHARACTERS, COLOURS
        lda colour
        sta (address),y
        rts
