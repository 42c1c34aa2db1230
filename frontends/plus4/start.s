; Start-up, cold parts and leaving.

.include "plus4.inc"
.include "../../images/disk/unpack/fetch.inc"
.import ferric_start, keep_kernal_state, interrupt, plus4_clear, plus4_glyphs
.export start, ferric_panic, ferric_fetch, plus4_quit

; The timer counts at half of the processor's top speed. This is a fiftieth of a second.
PAL_TICK  = (CLOCK_HERTZ + 50) / 100
NTSC_TICK = (NTSC_CLOCK_HERTZ + 50) / 100

.segment "STARTUP"
start:  ldx #$FF
        txs
        stx TED_CURSOR          ; beyond the screen
        stx TED_CURSOR+1
        jsr keep_kernal_state
        jsr plus4_clear
        ldx #3
:       lda vectors,x
        sta RESET_VECTOR,x
        lda papers,x
        sta TED_PAPERS,x
        dex
        bpl :-
        lda TED_SOURCES         ; glyphs from RAM
        and #%11111011
        sta TED_SOURCES
        lda #>plus4_glyphs      ; and no brake on the processor
        sta TED_GLYPHS
        lda #>COLOURS
        sta TED_SCREEN
        ldx #<PAL_TICK
        ldy #>PAL_TICK
        lda TED_CONTROL_2
        and #IS_NTSC
        beq :+
        ldx #<NTSC_TICK
        ldy #>NTSC_TICK
:       stx TED_TIMER
        sty TED_TIMER+1
        ora #%10011000          ; 256 glyphs, multicolour, 40 columns
        sta TED_CONTROL_2
        lda #$1B                ; 25 rows of text
        sta TED_CONTROL_1
        lda #TIMER_BIT
        sta TED_INTERRUPTS
        cli
        jsr ferric_start

ferric_panic:
        lda #$32
        sta TED_BORDER
:       jmp :-

; The reset button leaves the RAM in view, so its vector leads here too.
plus4_quit:
        sei
        sta SHOW_ROM
        jmp (RESET_VECTOR)

vectors: .addr plus4_quit, interrupt
papers:  .byte $00, $71, $31, 0 ; black, white and grey

ferric_fetch:
        fetch_routine
