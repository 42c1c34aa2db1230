; Start-up, cold parts, the way out, and the one interrupt: clock, sound, keyboard and joystick.

.include "atari.inc"
.include "../../images/disk/unpack/fetch.inc"

.importzp ferric_args
.import ferric_start, atari_clear, show_screen, system_zero_page
.export ferric_panic, ferric_fetch
.export start, resume, atari_quit, atari_take_press, atari_take_tenths, atari_tone

; Places in the table of src/input.rs. Those below 64 are POKEY's key codes.
NO_PRESS    = 2
STICK       = 64                ; up, down, left, right, button
SHIFT_EQUAL = 69
CONSOLE     = 70                ; START, SELECT, OPTION
PLUS_KEY    = $06               ; left, and then * for right; - and = are eight further on
EQUAL_KEY   = $0F
SHIFT       = $40

KEY_IS_UP    = $04
FIRST_REPEAT = 20               ; in frames
NEXT_REPEAT  = 6
QUEUE        = 8                ; presses that may wait for the game
PURE_TONE    = $A0

.segment "RESIDENT"
start:  ldx #$FF
        txs
        ldx #$7F
:       lda $00,x
        sta system_zero_page,x
        dex
        bpl :-
        lda #<vertical_blank
        sta $FFFA
        lda #>vertical_blank
        sta $FFFB
        lda PAL
        and #$0E
        bne :+
        dec frames_a_tenth
:       jsr atari_clear
        jsr show_screen
        jsr resume
        jsr ferric_start

atari_quit:
        lda #0
        sta NMIEN
        lda PORTB
        ora #OS_ROM_ON
        sta PORTB
        jmp COLDSV

ferric_panic:
        jmp ferric_panic

ferric_fetch:
        fetch_routine

; Takes POKEY and the interrupt over from the system, whose ROM must be off.
resume: lda #0
        sta IRQEN
        sta AUDCTL
        lda #3                  ; scan the keyboard
        sta SKCTL
        lda #VERTICAL_BLANK
        sta NMIEN
        rts

vertical_blank:
        pha
        txa
        pha
        dec frames_left
        bne :+
        inc tenths
        lda frames_a_tenth
        sta frames_left
:       lda volume
        beq :+
        dec volume
:       ora #PURE_TONE
        sta AUDC1

        lda SKSTAT
        and #KEY_IS_UP
        bne @stick
        lda KBCODE
        ldx #SHIFT_EQUAL
        cmp #SHIFT | EQUAL_KEY
        beq @down
        and #$3F
        tax
        bpl @down
@stick: ldx #STICK + 4
        lda TRIG0
        beq @down
        ldx #STICK - 1
        lda PORTA
        eor #$0F
        and #$0F
        bne :+
        ldx #CONSOLE - 1
        lda CONSOL
        eor #$07
        and #$07
        beq @up
:       inx
        lsr
        bcc :-

@down:  lda #2                  ; frames that a switch must stay open, since it may bounce
        sta settling
        lda #FIRST_REPEAT
        cpx held
        bne @press
        txa                     ; only directions repeat
        and #$FC
        cmp #STICK
        beq :+
        txa
        and #$F6
        cmp #PLUS_KEY
        bne @done
:       dec repeat_wait
        bne @done
        lda next_in             ; nor do repeats pile up
        cmp next_out
        beq :+
        inc repeat_wait
        bne @done
:       lda #NEXT_REPEAT
@press: sta repeat_wait
        stx held
        txa
        ldx next_in
        sta presses,x
        inx
        txa
        and #QUEUE - 1
        cmp next_out
        beq @done
        sta next_in
        jmp @done
@up:    dec settling
        bpl @done
        inc settling
        lda #NO_PRESS
        sta held
@done:  pla
        tax
        pla
        rti

atari_take_press:
        lda #NO_PRESS
        ldx next_out
        cpx next_in
        beq :+
        ldy presses,x
        inx
        txa
        and #QUEUE - 1
        sta next_out
        tya
:       rts

atari_take_tenths:
        lda tenths
        tax
        sec
        sbc tenths_taken
        stx tenths_taken
        rts

; pitch, frames: the volume falls by one each frame
atari_tone:
        lda ferric_args
        sta AUDF1
        lda ferric_args+1
        sta volume
        rts

frames_a_tenth: .byte 6
frames_left:    .byte 1
tenths:         .byte 0
tenths_taken:   .byte 0
volume:         .byte 0
held:           .byte CONSOLE + 2       ; OPTION may still be down from switching on
settling:       .byte 0
repeat_wait:    .byte 0
next_in:        .byte 0
next_out:       .byte 0
presses:        .res QUEUE
