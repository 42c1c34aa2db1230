; The disk's first file. It loads the game, which is the second, under a bar that shows how far it is.
; On a machine with 16 or 32 KB that would wrap round and crash, so the memory is tested first.

.include "plus4.inc"

SETMSG = $FF90
SETLFS = $FFBA
SETNAM = $FFBD
CHROUT = $FFD2
LOAD   = $FFD5

loaded     = $9D                ; the KERNAL's LOAD keeps its address here
KERNAL_IRQ = $0314
HOME       = $0600              ; kept for the built-in programs, and clear of the game's file
BAR        = 12 * 40 + 9
BAR_CELLS  = 22                 ; each for 2 KB

.segment "BOOT"
        basic_line
        ldx #stored_end - stored
:       lda stored-1,x
        sta HOME-1,x
        dex
        bne :-
        stx $3000               ; with less memory, one of the next two is the same cell
        inx
        stx $7000
        stx $B000
        ldy #too_small - words
        lda $3000
        bne say
        sta TED_BORDER
        sta TED_PAPERS
        sta loaded+1
        jsr SETMSG
        ldy #greeting - words
        jsr say
        ldx #BAR_CELLS - 1
:       lda #$A0                ; a full cell
        sta CHARACTERS + BAR,x
        lda #$11
        sta COLOURS + BAR,x
        dex
        bpl :-
        jmp load

say:    lda words,y
        beq :+
        jsr CHROUT
        iny
        bne say
:       rts

words:
too_small: .byte "FERRIC NEEDS 64 KB", 13, 0
greeting:  .byte $93, $05       ; clear, and white
           .res 10, 13
           .byte "              F E R R I C", 13, 13, 13, 0

stored:
        .org HOME
load:   jsr swap_interrupt
        lda #name_end - name
        ldx #<name
        ldy #>name
        jsr SETNAM
        ldx LAST_DRIVE
        cpx #8
        bcs :+
        ldx #8
:       ldy #1
        jsr SETLFS
        lda #0
        jsr LOAD
        php
        jsr swap_interrupt
        plp
        bcs :+
        jmp GAME_START
:       ldy #0
:       lda apology,y
        jsr CHROUT
        iny
        cpy #name_end - apology
        bne :-
        rts

swap_interrupt:
        sei
        ldx #1
:       lda KERNAL_IRQ,x
        ldy other_interrupt,x
        sta other_interrupt,x
        tya
        sta KERNAL_IRQ,x
        dex
        bpl :-
        cli
        rts

draw_bar:
        lda loaded+1
        lsr a
        lsr a
        lsr a
        tax
        dex
        dex
        cpx #BAR_CELLS
        bcs :+
        lda #$56
        sta COLOURS + BAR,x
:       jmp (other_interrupt)

other_interrupt: .addr draw_bar
apology:         .byte "CANNOT LOAD "
name:            .byte "FERRIC.PRG"
name_end:
        .reloc
stored_end:
