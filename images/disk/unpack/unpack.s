; The front of a self-extracting .prg: a BASIC line, and an unpacker that runs in the stack page.
; Define MEGA65 for that machine. The program is entered with interrupts off and only RAM in view
; ($01 = $34). Below the program, only $58 to $62, the stack and its last few bytes are changed.
; On the C64 the screen is off by then, and the NMI vector points into the stack page.

.include "zx0.inc"

.ifdef MEGA65
BASIC_START = $2001
.else
BASIC_START = $0801
.endif
RESIDENT = $0100
SYS_TOKEN = $9E

.segment "CODE"
        .word BASIC_START
        .org BASIC_START
        .word last_line, 10
.ifdef MEGA65
        .byte $FE, $02, "0:"    ; BANK 0
.endif
        .byte SYS_TOKEN
        .byte '0' + start / 1000, '0' + start / 100 .mod 10, '0' + start / 10 .mod 10
        .byte '0' + start .mod 10, 0
last_line:
        .word 0

start:  sei
        cld
.ifdef MEGA65
        lda #0                  ; clear the memory map
        tax
        tay
        .byte $4B, $5C, $EA     ; TAZ, MAP, EOM
        lda #$35
        sta $01
        lda #$47                ; show the VIC-IV's registers
        sta $D02F
        lda #$53
        sta $D02F
        lda $D030               ; no C65 ROM, and no colour RAM over the CIAs
        and #%01000110
        sta $D030
        lda #65                 ; 40 MHz
        sta $00
.endif
        ldx #$FF
        txs
        ldx #resident_end - resident
:       lda stored-1,x
        sta a:RESIDENT-1,x
        dex
        bne :-
.ifndef MEGA65
        stx $D020               ; a black screen, since its memory is used too
        lda #$0B
        sta $D011
.endif
        lda #$34
        sta $01
.ifndef MEGA65
        lda #<ignore            ; RESTORE
        sta $FFFA
        lda #>ignore
        sta $FFFB
.endif
        lda program_entry
        sta leave+1
        lda program_entry+1
        sta leave+2
        prepare_move
        jmp resident

stored:
        .org RESIDENT
resident:
        move_streams
        jsr unpack
leave:  jmp $FFFF
ignore: rti
        unpack_routine
resident_end:
        .assert resident_end <= $01F0, error, "the unpacker leaves no room for its stack"

        .org stored + resident_end - resident
        unpack_parameters
