; The disk's first file. It loads the game, which is the second, under a bar that shows how far it is.
;
; A true 1541 is given a program that sends the file three times as fast as its own. Any other drive,
; and any machine whose LOAD has been replaced, loads through the KERNAL.
;
; The computer clocks each bit, so an interrupt or the video chip can only delay one. For a block it
; pulls CLK low, and the drive answers by letting DATA go. At each change of CLK the drive then puts
; the next bit on DATA. ATN stays high, so other drives on the bus take no part.

VIC_BORDER  = $D020
VIC_PAPERS  = $D021
COLOURS     = $D800
CIA2_PORT_A = $DD00

SETLFS = $FFBA
SETNAM = $FFBD
OPEN   = $FFC0
CLOSE  = $FFC3
CHKIN  = $FFC6
CLRCHN = $FFCC
CHRIN  = $FFCF
CHROUT = $FFD2
LOAD   = $FFD5
SETMSG = $FF90

BASIC_START = $0801
GAME_START  = 2061              ; where unpack.s has its first instruction
HOME        = $C800             ; above the game's file
BLOCK       = $CF00
SYS_TOKEN   = $9E
COMMANDS    = 15
NAME_LENGTH = 10

loaded      = $AE               ; the KERNAL's LOAD keeps its address here too
bits        = $FB
pairs       = $FC
LAST_DRIVE  = $BA
KERNAL_IRQ  = $0314
KERNAL_LOAD = $0330
STOCK_LOAD  = $F4A5

CLK_OUT = $10
SCREEN  = $0400
BAR     = 12 * 40 + 8
BAR_CELLS = 24

; The 1541.
DRIVE_CODE = $0500
JOB        = $00
PLACE      = $06
BUFFER     = $0300
BUS        = $1800
DATA_LOW   = $02
CLK_IS_LOW = $04
READ_JOB   = $80
MODEL      = $E5C6              ; the third digit of "1541"
out_bits   = $14
out_pairs  = $15
PIECE      = 32                 ; the bytes of one M-W

.segment "CODE"
        .word BASIC_START
        .org BASIC_START
        .word last_line, 10
        .byte SYS_TOKEN, .sprintf("%d", GAME_START), 0
last_line:
        .word 0
        .assert * = GAME_START, error, "the line has another length"
        ldx #0
:       .repeat 4, page
        lda stored + page * 256,x
        sta HOME + page * 256,x
        .endrepeat
        inx
        bne :-
        jmp start

stored:
        .org HOME
start:  stx VIC_BORDER
        stx VIC_PAPERS
        stx loaded+1
        txa
        jsr SETMSG
        lda LAST_DRIVE
        cmp #8
        bcs :+
        lda #8
:       sta drive
        ldy #greeting - words
        jsr say
        ldx #BAR_CELLS - 1
:       lda #$A0                ; a full cell
        sta SCREEN + BAR,x
        lda #11
        sta COLOURS + BAR,x
        dex
        bpl :-
        jsr swap_interrupt
        jsr load_fast
        bcc :+
        jsr load_slowly
:       php
        jsr swap_interrupt
        plp
        bcs :+
        jmp GAME_START
:       ldy #apology - words
say:    lda words,y
        beq :+
        jsr CHROUT
        iny
        bne say
:       rts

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

; Lights the bar's next cell, if the file has come so far.
draw_bar:
        lda loaded+1
        cmp next_page
        bcc :+
        ldx next_cell
        cpx #BAR_CELLS
        beq :+
        lda #7
        sta COLOURS + BAR,x
        inc next_cell
        lda next_page
        adc #(GAME_PAGES + BAR_CELLS / 2) / BAR_CELLS
        sta next_page
:       jmp (other_interrupt)

load_slowly:
        lda #NAME_LENGTH
        ldx #<name
        ldy #>name
        jsr SETNAM
        lda #1
        tay
        ldx drive
        jsr SETLFS
        lda #0
        jmp LOAD

; Opens the command channel with the first A bytes of `order`, whose third is X.
open_order:
        stx order+2
        ldx #<order
        ldy #>order
        jsr SETNAM
        lda #COMMANDS
        tay
        ldx drive
        jsr SETLFS
        jmp OPEN

give_order:
        jsr open_order
close_order:
        jsr CLRCHN
        lda #COMMANDS
        jmp CLOSE

; Gives the drive's byte at Y and X.
peek:   stx order+3
        sty order+4
        lda #5
        ldx #'R'
        jsr open_order
        ldx #COMMANDS
        jsr CHKIN
        jsr CHRIN
        pha
        jsr close_order
        pla
        rts

refuse: sec
        rts

; The carry is set unless the whole file has come.
load_fast:
        lda KERNAL_LOAD+1
        cmp #>STOCK_LOAD
        bne refuse
        ldx #<MODEL
        ldy #>MODEL
        jsr peek
        cmp #'4'
        bne refuse
        lda #>DRIVE_CODE
        sta order+4
        lda #0
@piece: sta order+3
        tay
        ldx #0
:       lda drive_program,y
        sta order+6,x
        iny
        inx
        cpx #PIECE
        bne :-
        stx order+5
        lda #6 + PIECE
        ldx #'W'
        jsr give_order
        lda order+3
        clc
        adc #PIECE
        bcc @piece
        ldx #<DRIVE_CODE        ; a stand-in may name itself a 1541, but has no memory
        ldy #>DRIVE_CODE
        jsr peek
        cmp drive_program
        bne refuse
        lda #5
        ldx #'E'
        jsr open_order          ; to close it would call the drive, which no longer listens
        ldy #80                 ; a tenth of a second
:       dex
        bne :-
        dey
        bne :-
        sec
        bit CIA2_PORT_A
        bmi @leave              ; or it runs no programs
        lda #<(BASIC_START - 2)
        sta loaded
        lda #>(BASIC_START - 2)
        sta loaded+1
@block: jsr receive
        ldy #253
:       lda BLOCK+2,y
        sta (loaded),y
        dey
        cpy #$FF
        bne :-
        lda loaded
        adc #253                ; with the carry
        sta loaded
        bcc :+
        inc loaded+1
:       lda BLOCK
        bne @block
        cmp BLOCK+1             ; a last block has its length here
@leave: php
        jsr close_order
        plp
        rts

; The drive has each bit out within 13 cycles, and is ready for the next 15 later.
.macro take_bit
        sta CIA2_PORT_A
        jsr twelve_cycles
        nop
        nop
        lda CIA2_PORT_A
        asl a
        rol bits
.endmacro

receive:
        lda CIA2_PORT_A
        and #$07
        tax
        ora #CLK_OUT
        sta CIA2_PORT_A
:       bit CIA2_PORT_A
        bpl :-
        ldy #0
@byte:  jsr twelve_cycles
        lda #4
        sta pairs
@pair:  txa
        take_bit
        txa
        ora #CLK_OUT
        take_bit
        dec pairs
        bne @pair
        lda bits
        eor #$FF
        sta BLOCK,y
        iny
        bne @byte
        stx CIA2_PORT_A
twelve_cycles:
        rts

other_interrupt: .addr draw_bar
        .assert <other_interrupt <> $FF, error, "JMP cannot read an address across two pages"
next_page: .byte >BASIC_START + 2
next_cell: .byte 0
drive:     .byte 0
order:     .byte "M-"
           .res 4 + PIECE

words:
greeting:
        .byte $93, $9E          ; clear the screen; yellow
        .res 10, $11            ; down
        .byte "              F E R R I C", 0
apology:
        .byte $93, "CANNOT LOAD FERRIC.PRG", 13, 0

.macro give_bit wait
        lda #0
        asl out_bits
        rol a
        asl a
        tax
        lda #CLK_IS_LOW
:       bit BUS
        wait :-
        stx BUS
.endmacro

drive_program:
        .org DRIVE_CODE
        lda #DATA_LOW
        sta BUS
        ldx #18                 ; the directory
        ldy #1
@list:  jsr read_block
        bcs fail
        ldy #0
@entry: sty out_bits
        lda BUFFER+2,y
        bpl @other              ; deleted, or never closed
        ldx #0
:       lda BUFFER+5,y
        cmp drive_name,x
        bne @other
        iny
        inx
        cpx #NAME_LENGTH + 1
        bne :-
        ldx BUFFER + 3 - NAME_LENGTH - 1,y
        lda BUFFER + 4 - NAME_LENGTH - 1,y
        tay
        bcs next
@other: lda out_bits
        clc
        adc #32
        tay
        bne @entry
        ldy BUFFER+1
        ldx BUFFER
        bne @list
fail:   lda #0
        sta BUFFER
        sta BUFFER+1
        beq send

next:   jsr read_block
        bcs fail
send:   sei
        ldy #0
        lda #CLK_IS_LOW
:       bit BUS
        beq :-
        sty BUS
@byte:  lda BUFFER,y
        sta out_bits
        lda #4
        sta out_pairs
@pair:  give_bit bne
        give_bit beq
        dec out_pairs
        bne @pair
        iny
        bne @byte
:       bit BUS
        bne :-
        lda #DATA_LOW
        sta BUS
        ldy BUFFER+1
        ldx BUFFER
        bne next
        stx BUS
        cli
        rts

; Reads sector Y of track X. The carry is set on an error.
read_block:
        stx PLACE
        sty PLACE+1
        lda #READ_JOB
        sta JOB
        cli
:       lda JOB
        bmi :-
        cmp #2
        rts

drive_name:
        .byte "FERRIC.PRG", $A0
        .assert * - drive_name = NAME_LENGTH + 1, error, "the name has another length"
name = drive_program + drive_name - DRIVE_CODE
        .assert * <= DRIVE_CODE + 256, error, "the drive's program must fit one buffer"
        .assert name + NAME_LENGTH <= HOME + 1024, error, "four pages are moved"
