; Sixty times a second the KERNAL's interrupt reads the keyboard, the mouse and the pads. This keeps
; time around it, and turns what it found into keys. The KERNAL also has the SD card.

.include "x16.inc"
.import fade
.export tick, kernal_interrupt, keep_kernal_state, dos_transfer

LINES       = 1                 ; the pads
KERNAL_PAGE = $80               ; the KERNAL's part of zero page
KERNAL_END  = $A9
REGISTERS   = $02               ; and those that its routines may use
REGISTERS_END = $22

; The codes of ferric_game::key.
SQUARE = $80
ROW    = $C0
PANEL  = 26

.segment "DRIVER"
.include "../kit/keys.inc"

tick:   count_tick 6
        jsr fade
        bit is_kernals
        bpl :+
        jmp kernal_tick
:       jsr swap_zero_page
        jsr kernal_tick
        jsr read_keyboard
        jsr read_pads
        jsr read_mouse
; Unrolled, since it runs twice in each tick.
keep_kernal_state:
swap_zero_page:
        .repeat KERNAL_END - KERNAL_PAGE, at
        lda KERNAL_PAGE + at
        ldx other_page + at
        sta other_page + at
        stx KERNAL_PAGE + at
        .endrepeat
        rts

; The KERNAL's handler ends by pulling three registers and returning from an interrupt.
kernal_tick:
        lda #>@done
        pha
        lda #<@done
        pha
        php
        pha
        pha
        pha
        jmp (kernal_interrupt)
@done:  rts

read_keyboard:
        jsr GETIN
        ldx #specials_end - specials - 1
:       cmp specials,x
        beq special
        dex
        bpl :-
        cmp #'A' + $80          ; with Shift
        bcc :+
        and #$7F
:       cmp #'a'                ; in the KERNAL's ISO mode
        bcc :+
        cmp #'z' + 1
        bcs no_key
        and #$DF
:       cmp #' '
        bcs push
no_key: rts

special:
        lda meanings,x
; Queues the key A, which does not repeat.
push:   sta last_key
        lda #0
        sta last_bit
        jmp enqueue

read_pads:
        lda #1
        jsr read_pad
        sta now
        lda #2
        jsr read_pad
        ora now
        ldx #0
        jsr note_line
        jmp repeat_key

; The closed switches of pad A, with its A button as another B.
read_pad:
        jsr JOYSTICK_GET
        cpx #$80
        bcs :+
        and #$7F
:       eor #$FF
        rts

read_mouse:
        ldx #3
:       lda REGISTERS,x
        pha
        dex
        bpl :-
        ldx #REGISTERS
        jsr MOUSE_GET
        and #3
        cmp buttons
        beq :+
        jsr click
:       .repeat 4, at
        pla
        sta REGISTERS + at
        .endrepeat
        rts

; The buttons are now A. To let go on another square is a second click, so a piece can be dragged.
click:  tax
        eor buttons
        stx buttons
        lsr a
        bcs @left
        cpx #2
        bcc no_key
        lda #BACK
        bne push
@left:  jsr pointed
        tax
        lda buttons
        lsr a
        txa
        bcc @up
        sta pressed
        bne push
@none:  rts
@up:    cmp pressed
        beq @none
        cmp #ROW
        bcs @none
        bit pressed             ; both are squares
        bpl @none
        bvs @none
        tax
        beq @none
        jmp push

; The key for what is under the pointer, or 0.
pointed:
        ldx #2
        jsr cell
        sec
        sbc #BOARD_TOP / 16
        cmp #24
        bcs @nothing
        tay
        ldx #0
        jsr cell
        cmp #PANEL
        bcs @panel
        tax
        dex
        cpx #24
        bcs @nothing
        lda thirds,y
        asl a
        asl a
        asl a
        ora thirds,x
        ora #SQUARE
        rts
@panel: tya
        ora #ROW
        rts
@nothing:
        lda #0
        rts

; A sixteenth of the pointer's coordinate X.
cell:   lda REGISTERS,x
        .repeat 4
        lsr REGISTERS+1,x
        ror a
        .endrepeat
        rts

.include "../kit/dos.inc"

enter_kernal:
        sei
        dec is_kernals
        bmi trade
leave_kernal:
        sei
        inc is_kernals
trade:  jsr swap_zero_page
        ldx #REGISTERS_END - REGISTERS - 1
:       lda REGISTERS,x
        ldy other_registers,x
        sta other_registers,x
        sty REGISTERS,x
        dex
        bpl :-
        cli
        rts

; The cursor keys, Return, Esc, Stop, Backspace and F1.
specials:     .byte $9D, $1D, $91, $11, $0D, $1B, $03, $14, $85
specials_end:
meanings:     .byte LEFT, RIGHT, UP, DOWN, SELECT, BACK, BACK, BACK, '?'
; A pad's directions, Start, Select, Y and B.
codes:        .byte RIGHT, LEFT, DOWN, UP, BACK, '?', BACK, SELECT
thirds:       .repeat 24, at
              .byte at / 3
              .endrepeat

buttons:          .byte 0
pressed:          .byte 0
is_kernals:       .byte 0       ; $FF while the KERNAL has zero page
kernal_interrupt: .addr 0
other_page:       .res KERNAL_END - KERNAL_PAGE, 0
other_registers:  .res REGISTERS_END - REGISTERS, 0
.assert <kernal_interrupt <> $FF, lderror, "the rig's 6502 cannot jump through a page's last byte"
