; The interrupt, fifty times a second: it keeps time, and reads the keyboard and the joysticks.

.include "c64.inc"
.export start_input, interrupt, ignore_interrupt

STICK        = 8                ; the joysticks are a ninth line of the matrix
LINES        = STICK + 1
ADJUSTS_KEYS = 1

.segment "STARTUP"
.include "../kit/keys.inc"

start_input:
        ldx #$FF
        stx CIA1_OUTPUTS_A
        inx
        stx CIA1_OUTPUTS_B
        rts

interrupt:
        pha
        lda BANKS
        pha
        show WITH_IO
        lda CIA1_INTERRUPTS
        count_tick 5
        lda #0                  ; with every line low, any key or the stick in port 1 shows
        sta CIA1_PORT_A
        lda CIA1_PORT_B
        pha
        lda #$FF
        sta CIA1_PORT_A
        pla
        and CIA1_PORT_A
        eor #$FF
        ora was_busy
        beq :+                  ; the usual way out, which costs the search half a percent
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
        sta BANKS
        pla
ignore_interrupt:
        rti

scan:   lda CIA1_PORT_A
        and CIA1_PORT_B
        eor #$FF
        and #$1F
        sta was_busy
        ldx #STICK
        jsr note_line
        lda was_busy
        bne repeat              ; a joystick shares the keyboard's wires, and would type
        ldx #7
@line:  lda line_masks,x
        sta CIA1_PORT_A
        lda CIA1_PORT_B
        eor #$FF
        sta now,x
        dex
        bpl @line
        stx CIA1_PORT_A
        lda CIA1_PORT_A         ; nor may one have moved meanwhile
        and CIA1_PORT_B
        eor #$FF
        and #$1F
        bne busy
        note_keyboard
repeat: jmp repeat_key
busy:   sta was_busy
        rts

; With Shift, the two cursor keys go the other way.
adjust_key:
        cpx #0
        bne @done
        cmp #DOWN + 1
        bcs @done
        lda now+1
        and #$80
        bne @shift
        lda now+6
        and #$10
        beq @done
@shift: dec last_key
@done:  rts

line_masks:
        .byte $FE, $FD, $FB, $F7, $EF, $DF, $BF, $7F
codes:  .byte BACK, SELECT, RIGHT, 0, '?', 0, 0, DOWN
        .byte "3WA4ZSE", 0
        .byte "5RD6CFTX"
        .byte "7YG8BHUV"
        .byte "9IJ0MKON"
        .byte "+PL-.:@,"
        .byte 0, "*;", 0, 0, '=', 0, '/'
        .byte '1', BACK, 0, "2 ", 0, 'Q', BACK
        .byte UP, DOWN, LEFT, RIGHT, SELECT
