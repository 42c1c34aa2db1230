; For an interrupt that keeps time and queues presses. It finds the closed switches of each line of a
; matrix, and this turns them into keys. src/keys.rs is the Rust end.
;
; The machine defines LINES first, and has a table `codes` with eight keys for each line. If it defines
; ADJUSTS_KEYS, its `adjust_key` may change `last_key`, which is in A too, and keeps X and Y.

.export kit_key, kit_ticks, kit_tenths

; The codes of ferric_game::key.
LEFT   = 1
RIGHT  = 2
UP     = 3
DOWN   = 4
SELECT = 13
BACK   = 27

QUEUE_LENGTH = 16
REPEAT_DELAY = 18               ; in ticks
REPEAT_RATE  = 5

.macro count_tick in_a_tenth
        .local counted
        inc kit_ticks
        dec ticks_left
        bne counted
        lda #in_a_tenth
        sta ticks_left
        inc kit_tenths
counted:
.endmacro

; Notes the first eight lines, from `now`, and whether any switch of theirs is closed.
.macro note_keyboard
        .local note
        ldx #7
note:   lda now,x
        jsr note_line
        lda now,x
        ora was_busy
        sta was_busy
        dex
        bpl note
.endmacro

; Ends a scan: a direction that stays down repeats.
repeat_key:
        ldx last_line
        lda down,x
        and last_bit
        beq @done
        dec repeat_in
        bne @done
        lda #REPEAT_RATE
        sta repeat_in
        lda queue_in
        cmp queue_out
        bne @done
        lda last_key
        cmp #DOWN + 1
        bcc enqueue
@done:  rts

; A holds the closed switches of line X. Queues those that were open last time. Keeps X.
note_line:
        tay
        eor down,x
        sta fresh
        tya
        sta down,x
        and fresh
        beq @done
        sta fresh
        txa
        asl a
        asl a
        asl a
        tay
        lda #1
@bit:   bit fresh
        beq @next
        pha
        lda codes,y
        beq @mute
        jsr press
        pla
        sta last_bit
        pha
@mute:  pla
@next:  iny
        asl a
        bne @bit
@done:  rts

; Queues the key A, of line X. Keeps X and Y.
press:  stx last_line
        sta last_key
.ifdef ADJUSTS_KEYS
        jsr adjust_key
.endif
        lda #REPEAT_DELAY
        sta repeat_in
enqueue:
        ldx queue_in
        lda last_key
        sta queue,x
        inx
        txa
        and #QUEUE_LENGTH - 1
        cmp queue_out
        beq :+
        sta queue_in
:       ldx last_line
        rts

.pushseg
; This segment is always in view.
.segment "STATE"
; The oldest key in the queue, or 0.
kit_key:
        lda #0
        ldx queue_out
        cpx queue_in
        beq :+
        ldy queue,x
        inx
        txa
        and #QUEUE_LENGTH - 1
        sta queue_out
        tya
:       rts

; The interrupt runs before Rust clears its statics, so these are loaded, not reserved.
kit_ticks:  .byte 0
kit_tenths: .byte 0
ticks_left: .byte 5
was_busy:   .byte 1             ; whether anything was down at the last scan
now:        .res 8, 0           ; the keyboard, as this scan found it
down:       .res LINES, $FF     ; what is down at the start, like RUN's Return, is no press
fresh:      .byte 0
last_line:  .byte 0
last_bit:   .byte 0
last_key:   .byte 0
repeat_in:  .byte 0
queue_in:   .byte 0
queue_out:  .byte 0
queue:      .res QUEUE_LENGTH, 0
.popseg
