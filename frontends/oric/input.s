; The interrupt, fifty times a second: it keeps time and reads the keyboard. The sound chip is here
; too, since its port drives the keyboard's columns.

.include "oric.inc"
.importzp ferric_args
.export start_input, interrupt, ignore_interrupt, oric_tone

LINES   = 8
PORT_B  = %10110000             ; the printer's strobe at rest, and the tape's motor off
SENSE   = %00001000

; The sound chip's registers.
PERIOD  = 0
MIXER   = 7
FADE    = 12
SHAPE   = 13
COLUMNS = 14

.segment "STARTUP"
.include "../kit/keys.inc"

; Between scans every column is low, so that any key shows on its line.
start_input:
        lda #$FF
        sta VIA_OUTPUTS_A
        lda #$FF ^ SENSE
        sta VIA_OUTPUTS_B
        ldx #COLUMNS
:       lda at_rest,x
        jsr set_register
        dex
        bpl :-
        rts

interrupt:
        pha
        txa
        pha
        bit VIA_TIMER
        count_tick 5
        lda was_busy
        bne scan
        ldx #PORT_B + 7
:       stx VIA_PORT_B
        dex                     ; which gives the line time to settle
        lda #SENSE
        and VIA_PORT_B
        bne scan
        cpx #PORT_B
        bcs :-
leave:  pla
        tax
        pla
ignore_interrupt:
        rti

scan:   tya
        pha
        ldy #$7F
@column:
        tya
        ldx #COLUMNS
        jsr set_register
        ldx #7
:       txa
        ora #PORT_B
        sta VIA_PORT_B
        nop
        lda #SENSE
        and VIA_PORT_B
        cmp #SENSE
        rol now,x
        dex
        bpl :-
        tya
        sec
        ror a
        tay
        bcs @column
        lda #0
        sta was_busy
        ldx #COLUMNS
        jsr set_register
        note_keyboard
        jsr repeat_key
        pla
        tay
        jmp leave

; Strikes a note that dies away by itself: its period, the mixer's switches, and how slowly.
oric_tone:
        sei
        ldy #2
:       lda ferric_args,y
        ldx registers,y
        jsr set_register
        dey
        bpl :-
        lda #0
        ldx #SHAPE
        jsr set_register
        cli
        rts

; Writes A to register X. Keeps X and Y.
set_register:
        pha
        stx VIA_PORT_A
        lda #$FF                ; an address
        jsr strobe
        pla
        sta VIA_PORT_A
        lda #$FD                ; a value
strobe: sta VIA_SIGNALS
        lda #$DD
        sta VIA_SIGNALS
        rts

registers: .byte PERIOD, MIXER, FADE
; No voice, a port that drives, and a first volume that follows the envelope.
at_rest:   .byte 0, 0, 0, 0, 0, 0, 12, $7F, $10, 0, 0, 0, 0, 0, 0

codes:  .byte "7N5V", 0, "1X3"
        .byte "JTRF", 0, BACK, "QD"
        .byte "M6B4", 0, "Z2C"
        .byte "K9;-", 0, 0, 0, 0
        .byte " ,.", UP, 0, LEFT, DOWN, RIGHT
        .byte "UIOP", 0, BACK, 0, 0
        .byte "YHGE", 0, "ASW"
        .byte "8L0/", 0, SELECT, 0, '='
