; Keyboard, joystick, sound and clock. They are one matter here: but for a IIgs the machine has no
; timer, so paddles, pitches and time itself are all measured in the CPU's own cycles.

.include "apple2.inc"

.importzp ferric_args
.export speed, has_clock

; As in ferric_game::key.
LEFT   = 1
RIGHT  = 2
UP     = 3
DOWN   = 4
SELECT = 13
BACK   = 27

; Work is counted in units of 64 cycles. A standard Apple does 16 times this in a tenth of a second.
WORK_PER_SPEED = (CLOCK_HERTZ / (64 * 16) + 5) / 10
; One pass of the game's idle loop: 8,415 cycles of read_paddles, and the rest.
IDLE_WORK = 139
; In tenths of a second: a held stick repeats after the first, and then after each second.
FIRST_REPEAT = 4
NEXT_REPEAT  = 2

READ_SECONDS = $81               ; the clock's command for its lowest byte
CLOCK_WRITE  = $A0
CLOCK_READ   = $E0

work    = ferric_args           ; two bytes
paddle  = ferric_args + 2       ; X, then Y
tenths  = ferric_args + 4

        gateway apple_find_stick, find_stick
        gateway apple_key, key
        gateway apple_pass_time, pass_time
        gateway apple_random, random
        gateway apple_tone, tone

.segment "BANKED"
; Times both paddles, in rounds of 33 cycles. It always takes all 255, so it serves as a delay too.
read_paddles:
        ldy #0
        sty paddle
        sty paddle+1
        dey
        bit PADDLE_START
@round: .repeat 2, axis
        lda PADDLE_X + axis
        asl
        lda paddle + axis
        adc #0
        sta paddle + axis
        .endrepeat
        dey
        bne @round
        .assert >@round = >*, error, "a page boundary would slow the clock"
        rts

; With nothing plugged in, the paddles never time out and a II+'s buttons read as pressed.
find_stick:
        jsr read_paddles
        ldx #1
@axis:  lda paddle,x
        cmp #8
        bcc @none
        cmp #170
        bcs @none
        lsr
        sta low_limit,x
        adc paddle,x
        sta high_limit,x
        dex
        bpl @axis
        stx has_stick
@none:  rts

; Takes the work done since the last call, or zero to idle for a while. Returns whole tenths.
pass_time:
        lda work
        ora work+1
        bne @count
        inc passes
        jsr read_paddles
        lda #IDLE_WORK
        sta work
        ldx #1
@axis:  lda paddle,x
        ldy low_keys,x
        cmp low_limit,x
        bcc @found
        iny
        cmp high_limit,x
        bcs @found
        dex
        bpl @axis
        ldy #0
@found: sty direction

@count: clc
        lda spare
        adc work
        tax
        lda work+1
        adc #0
        tay
        lda #0
        sta tenths
@round: txa                     ; Y and X hold the work that no round has taken
        sec
        sbc #WORK_PER_SPEED
        bcs :+
        dey
        bmi @done
:       tax
        dec rounds_left
        bne @round
        lda speed
        sta rounds_left
        inc tenths
        dec repeat_wait
        jmp @round
@done:  stx spare
        lda has_clock
        bne keep_true_time
        lda tenths
        rts

; The clock of a IIgs counts the seconds, and the estimate only the tenths within each.
keep_true_time:
        lda #READ_SECONDS
        sta CLOCK_DATA
        lda #CLOCK_WRITE
        jsr clock_step
        lda #CLOCK_READ
        jsr clock_step
        ldx CLOCK_DATA
        lda #0
        jsr clock_step
        lda tenths_left
        cpx second
        beq :+
        stx second
        ldx #10
        stx tenths_left
        rts
:       clc
        sbc tenths              ; the last tenth waits for the clock
        lda #0
        bcc :+
        lda tenths_left
        sbc tenths
        sta tenths_left
        lda tenths
:       rts

; The register's low bits are the colour of the border, which this makes black.
clock_step:
        sta CLOCK_CONTROL
:       bit CLOCK_CONTROL
        bmi :-
        rts

key:    lda KEYBOARD
        bpl stick
        bit KEY_STROBE
        and #$7F
        ldx #SPECIAL_KEYS - 1
:       cmp special_keys,x
        beq @special
        dex
        bpl :-
        cmp #'a'
        bcc :+
        sbc #'a' - 'A'
:       rts
@special:
        lda special_codes,x
        rts

stick:  lda has_stick
        beq @done
        lda #SELECT
        bit BUTTON
        bmi :+
        lda direction
:       ldx #FIRST_REPEAT
        cmp held
        sta held
        bne @press
        cmp #SELECT
        beq @none
        ldx #NEXT_REPEAT
        bit repeat_wait
        bpl @none
@press: dex
        stx repeat_wait
@done:  rts
@none:  lda #0
        rts

random: lda passes
        rts

; half period, in steps of 10 cycles; number of half periods
tone:   ldy ferric_args+1
@half:  bit SPEAKER
        lda speed               ; a fast machine waits as much longer
        lsr
        lsr
        lsr
        sta tenths
@again: ldx ferric_args
:       dex
        bne :-
        dec tenths
        bne @again
        dey
        bne @half
        rts

low_keys:       .byte LEFT, UP
special_keys:   .byte $08, $15, $0B, $0A, $7F
special_codes:  .byte LEFT, RIGHT, UP, DOWN, BACK
SPECIAL_KEYS = * - special_codes

speed:          .byte 16        ; in sixteenths of CLOCK_HERTZ; the loader measures it
rounds_left:    .byte 16        ; of WORK_PER_SPEED, in this tenth
spare:          .byte 0         ; work that is short of a round
has_clock:      .byte 0
second:         .byte 0
tenths_left:    .byte 10        ; of that second
passes:         .byte 0
has_stick:      .byte 0
low_limit:      .byte 0, 0
high_limit:     .byte 0, 0
direction:      .byte 0         ; of the stick when it was last read
held:           .byte 0
repeat_wait:    .byte 0
