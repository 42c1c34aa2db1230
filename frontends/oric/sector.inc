; Moves one sector, for the boot code and for the game. The controller is a WD1793.
; The includer provides seven bytes of zero page at `sector_zero_page`, and keeps interrupts off.

buffer   = sector_zero_page
track    = buffer + 2
sector   = buffer + 3
command  = buffer + 4           ; READ or WRITE
tries    = buffer + 5
patience = buffer + 6

RESTORE   = $08
SEEK      = $18
READ      = $80
WRITE     = $A0
GIVE_UP   = $D0
SETTLE    = $04                 ; added to a command, it waits for the head first
NOT_FOUND = $10
PROTECTED = $40
FAULTS    = PROTECTED | NOT_FOUND | $0C

; Gives the status's faults in A, with Z set if there is none. It then steps to the next page and sector.
move_sector:
        lda #3
        sta tries
@try:   lda sector
        sta FDC_SECTOR
        lda track
        sta FDC_DATA
        eor FDC_TRACK
        beq :+
        lda #SEEK
        jsr order
        lda #SETTLE
:       ora command
        sta FDC_COMMAND
        cmp #WRITE
        ldy #0
        sty patience
@await: bit DISK_REQUEST        ; With no disk the controller would wait for ever. We wait 0.7 s.
        bpl @first
        dex
        bne @await
        dec patience
        bne @await
        lda FDC_COMMAND
        ora #NOT_FOUND
        bne @check

@put:   lda (buffer),y          ; a byte passes every 32 cycles
:       bit DISK_REQUEST
        bmi :-
        sta FDC_DATA
        iny
        bne @put
        beq @end
@first: bcs @put
@get:   lda FDC_DATA
        sta (buffer),y
        iny
        beq @end
:       bit DISK_REQUEST
        bmi :-
        bpl @get

@end:   jsr finish
@check: and #FAULTS
        beq @next
        pha
        lda #GIVE_UP
        jsr order
        lda #RESTORE
        jsr order
        pla
        dec tries
        bne @try
        tax
        rts
@next:  inc buffer+1
        inc sector
        tax
        rts

order:  sta FDC_COMMAND
; Gives the status, once the controller is idle. It takes some 60 cycles to say that it is not.
finish: ldx #12
:       dex
        bne :-
:       lda FDC_COMMAND
        lsr a
        bcs :-
        asl a
        rts
