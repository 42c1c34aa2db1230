; A stand-in for the Microdisc's ROM, for tests. It loads the first file of the directory, which has one
; record in each sector, and starts it with RAM everywhere.

COMMAND = $0310
SECTOR  = $0312
DATA    = $0313
CONTROL = $0314

target  = $0C
BUFFER  = $C023
LEAVE   = $BFE0

.code
reset:  sei
        cld
        ldx #$FF
        txs
        lda #$04
        sta CONTROL
        lda #$08                ; to track 0
        jsr order
        lda #1
        jsr read
        lda BUFFER+18
        jsr read
        lda BUFFER+14
@next:  jsr read
        lda BUFFER+4
        sta target
        lda BUFFER+5
        sta target+1
        ldy BUFFER+10
:       dey
        lda BUFFER+11,y
        sta (target),y
        tya
        bne :-
        lda BUFFER+1
        bne @next
        ldx #leave_end - leave
:       lda leave,x
        sta LEAVE,x
        dex
        bpl :-
        jmp LEAVE

leave:  lda #$84
        sta CONTROL
        jmp (BUFFER+8)
leave_end:

; Reads sector A, or does the command A.
read:   sta SECTOR
        lda #$80
order:  sta COMMAND
        ldy #12
:       dey
        bne :-
@poll:  lda COMMAND
        lsr a
        bcc @done
        lsr a
        bcc @poll
        lda DATA
        sta BUFFER,y
        iny
        bne @poll
        beq @poll
@done:  rts

.segment "VECTORS"
        .addr reset, reset
