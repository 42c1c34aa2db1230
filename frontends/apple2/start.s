; Start-up, cold parts, and the way out.

.include "apple2.inc"
.include "../../images/disk/unpack/fetch.inc"

.import ferric_start, apple_clear, apple_find_stick, hide_font
.export start, ferric_panic, apple_quit

        gateway ferric_fetch, fetch

.segment "BANKED"
fetch:  fetch_routine

.segment "ONCE"
start:  ldx #$FF
        txs
        ldx #4                  ; on a II+ the card stays in view through RESET, so it has vectors
:       lda #<apple_quit
        sta $FFFA,x
        lda #>apple_quit
        sta $FFFB,x
        dex
        dex
        bpl :-
        bit SHOW_BANK1
        jsr hide_font
        jsr apple_clear
        bit HIGH_RES
        bit FULL_SCREEN
        bit PAGE_ONE
        bit DOUBLE_OFF
        bit GRAPHICS
        bit KEY_STROBE
        jsr apple_find_stick
        jmp play

.segment "RESIDENT"
play:   jsr ferric_start

; The zeros at POWER_UP make the ROM boot afresh.
apple_quit:
        bit SHOW_ROM
        jmp ($FFFC)

ferric_panic:
        jmp ferric_panic
