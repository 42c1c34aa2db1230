; The interrupt, fifty times a second: it keeps time, fades the sound, and reads the keyboard and the
; joysticks.

.include "plus4.inc"
.importzp ferric_args
.export interrupt, plus4_tone

STICK       = 8                 ; the joysticks are a ninth line of the matrix
LINES       = STICK + 1
BOTH_STICKS = %11111001

.segment "STARTUP"
.include "../kit/keys.inc"

interrupt:
        pha
        lda #TIMER_BIT
        sta TED_REQUESTS
        count_tick 5
        lda TED_SOUND
        and #$0F
        beq :+
        dec TED_SOUND
:       lda #0                  ; with every line low, any key or joystick shows
        sta KEY_LINES
        lda #BOTH_STICKS
        jsr sample
        ora was_busy
        beq :+
        txa
        pha
        tya
        pha
        jsr scan
        pla
        tay
        pla
        tax
:       pla
        rti

scan:   lda #$FF
        sta KEY_LINES
        lda #BOTH_STICKS
        jsr sample
        sta was_busy
        ldx #STICK
        jsr note_line
        ldx #7
        ldy #$7F
:       sty KEY_LINES
        lda #$FF
        jsr sample
        sta now,x
        tya
        sec
        ror a
        tay
        dex
        bpl :-
        note_keyboard
        jmp repeat_key

; The closed switches, with the joysticks that A selects. The lines need a moment to settle.
sample: sta TED_KEYS
        sta TED_KEYS
        lda TED_KEYS
        eor #$FF
        rts

; Strikes a note that fades: a quarter of its pitch, its voice, and the ticks that it lasts.
plus4_tone:
        lda ferric_args
        asl a
        rol a
        tax
        rol a
        and #3
        sta TED_PITCH+1
        stx TED_PITCH
        lda ferric_args+1
        ora ferric_args+2       ; the volume, of which 8 is the most that counts
        sta TED_SOUND
        rts

codes:  .byte BACK, SELECT, 0, '?', '?', 0, 0, 0
        .byte "3WA4ZSE", 0
        .byte "5RD6CFTX"
        .byte "7YG8BHUV"
        .byte "9IJ0MKON"
        .byte DOWN, "PL", UP, ".:-,"
        .byte LEFT, "*;", RIGHT, BACK, "=+/"
        .byte '1', 0, 0, "2 ", 0, 'Q', BACK
        .byte UP, DOWN, LEFT, RIGHT, 0, 0, SELECT, SELECT
