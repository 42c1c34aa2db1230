; The .prg. BASIC loads at most 38 KB, and the game has more, so this loads the rest into the banks.
; It knows nothing of that file but its name and its first bytes.

.include "x16.inc"

MEMTOP = $FF99
SETLFS = $FFBA
SETNAM = $FFBD
CHROUT = $FFD2
LOAD   = $FFD5

.segment "BOOT"
        .word line
line:   .word last_line, 10
        .byte $9E, "2061", 0    ; SYS
last_line:
        .word 0
        .assert * = 2061, lderror, "the line has another length"
        sec
        jsr MEMTOP              ; gives the banks, with 0 for 256
        ldy #too_small - words
        sec
        sbc #1
        cmp #BANKS - 1
        bcc say
        lda #name_end - name
        ldx #<name
        ldy #>name
        jsr SETNAM
        ldx #8
        ldy #2                  ; the file has no address in front
        jsr SETLFS
        lda #GAME_BANK
        sta RAM_BANK
        lda #0
        ldx #<WINDOW
        ldy #>WINDOW
        jsr LOAD
        bcs @fail
        lda RAM_BANK
        ldx #DRIVER_BANK
        stx RAM_BANK
        ldx WINDOW
        ldy WINDOW+1
        cpx #'F'
        bne @fail
        cpy #'E'
        bne @fail
        jsr WINDOW+2            ; It comes back only if bank A is not its last.
@fail:  lda #GAME_BANK
        sta RAM_BANK
        ldy #apology - words
say:    lda words,y
        beq :+
        jsr CHROUT
        iny
        bne say
:       rts

words:
too_small: .byte "FERRIC NEEDS 256 KB IN BANKS", 13, 0
apology:   .byte "FERRIC NEEDS THE WHOLE OF "
name:      .byte "FERRIC-X16.BIN"
name_end:  .byte " IN THIS FOLDER", 13, 0
