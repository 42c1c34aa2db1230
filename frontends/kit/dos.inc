; Saves, through a Commodore KERNAL's jump table alone, so that any drive or its stand-in will do.
; src/dos.rs is the Rust end.
;
; The machine has routines `enter_kernal` and `leave_kernal`, and stores its drive in `drive`. If that
; takes floppies, it defines FLOPPIES, and STATUS, where its KERNAL keeps that byte.

.importzp ferric_args

READST = $FFB7
SETLFS = $FFBA
SETNAM = $FFBD
OPEN   = $FFC0
CLOSE  = $FFC3
CHKIN  = $FFC6
CHKOUT = $FFC9
CLRCHN = $FFCC
CHRIN  = $FFCF
CHROUT = $FFD2
CLALL  = $FFE7
SETMSG = $FF90
TKSA   = $FF96
ACPTR  = $FFA5
UNTLK  = $FFAB
TALK   = $FFB4

COMMANDS     = 15               ; both a file number and a channel
FILE         = 2
SAVE_PAGES   = 5                ; ferric_game::SAVE_BYTES
PEEK_BYTES   = 32
; A save takes six blocks, and a 1541 calls itself full when two are left.
LEAST_BLOCKS = 9
FULL         = $72
NO_FILE      = $62
CUT_SHORT    = $66              ; as a drive says "illegal track or sector"
NO_DRIVE     = $74              ; as a drive says "drive not ready"

; Notes the drive in A, unless that is no drive's number.
note_drive:
        cmp #8
        bcc :+
        cmp #31
        bcs :+
        sta drive
:       rts

; Arguments: 0 to read, 1 to write or 2 to peek; the slot; the buffer. Gives the drive's status, two
; digits in BCD.
dos_transfer:
        lda ferric_args+1
        ora #'0'
        sta slot
        lda ferric_args+2
        sta store+1
        sta fetch+1
        lda ferric_args+3
        sta store+2
        sta fetch+2
        ldx #'R'
        lda ferric_args
        sta task
        lsr a
        bcc :+
        ldx #'W'
:       stx mode
        jsr enter_kernal
        lda #0
        jsr SETMSG
        jsr CLALL
        jsr transfer
        pha
        jsr CLRCHN
        lda #FILE
        jsr CLOSE
        pla
        cmp #$20
        bcs :+
        jsr read_status         ; a full disk shows only once the file is closed
:       pha
        lda #COMMANDS
        jsr CLOSE
        jsr leave_kernal
        pla
        rts

no_drive:
        lda #NO_DRIVE
        rts

; Gives a status, and leaves the files open. Those below 20 are not errors.
transfer:
        lda #2
        ldx #<initialise
        ldy mode
        cpy #'W'
        beq @write
.ifdef FLOPPIES
        ldy slot                ; The game reads slot 0 first. Only then may the disk be another.
        cpy #'0'
        beq @tell
.endif
        lda #0
        beq @tell
@write:
.ifdef FLOPPIES
        jsr count_blocks        ; a drive that fills up would lose the blocks that it has written
        lda #FULL
        bcc @leave
.endif
        lda #name_end - scratch ; "save with replace" has bugs, so scratch the old file
        ldx #'S'
        stx scratch
        ldx #<scratch
@tell:  ldy #COMMANDS
        jsr open_file
        bcs no_drive
        jsr read_status
        cmp #NO_FILE            ; Some drives say this when there is nothing to scratch.
        beq :+
        cmp #$20
        bcc :+
@leave: rts
:
        lda #open_end - name
        ldx #<name
        ldy #FILE
        jsr open_file
        bcs no_drive
        jsr read_status
        cmp #$20
        bcs done

        lda #0
        sta index
        lda #SAVE_PAGES
        sta pages
        ldx #FILE
        lda mode
        cmp #'W'
        beq write
        jsr CHKIN
        bcs no_drive
read:   jsr CHRIN
        ldx index
store:  sta $FFFF,x
        lda task
        beq :+
        cpx #PEEK_BYTES - 1
        beq finish
:       jsr advance
        bne read
        ldx pages               ; A file that a full disk cut short must not pass, completed by
        beq finish              ; what the buffer held before. Only padding may be missing.
        lda #CUT_SHORT
        dex
        bne done
        bit index
        bpl done
finish: lda #0
done:   rts

write:  jsr CHKOUT
        bcs absent
next:   ldx index
fetch:  lda $FFFF,x
.ifdef OPEN_ROMS
        pha
        jsr CHROUT
        pla                     ; CHROUT holds each byte back until the next. The open-roms KERNAL
        sta SERIAL_TEMP         ; then looks for it here; to Commodore's this is only scratch.
.else
        jsr CHROUT
.endif
        jsr advance
        bne next
.ifdef OPEN_ROMS
        bit CIA2_PORT_A         ; A full drive may have stopped listening. The open-roms KERNAL
        bpl finish              ; would wait for ever to hand it the last byte, which is padding.
        lda #0
        sta BYTE_IS_HELD
.endif
        rts

absent: jmp no_drive

; Steps to the next byte. Z is set after the last, or once the drive has no more to say.
advance:
        jsr READST
        and #%11000011
        beq :+
        lda #0                  ; the drive's own status will give the cause
.ifdef STATUS
        sta STATUS
.endif
        rts
:       inc index
        bne :+
        inc store+2
        inc fetch+2
        dec pages
:       rts

; Opens channel Y, as the file FILE or COMMANDS, with the name of length A whose address's low byte is X.
open_file:
        sty index
        ldy #>names
        cpx #<names
        bcs :+
        iny
:       jsr SETNAM
        lda index
        tay
        bne :+
        lda #FILE
:       ldx drive
        jsr SETLFS
        jmp OPEN

read_status:
        jsr READST
        bmi absent
        ldx #COMMANDS
        jsr CHKIN
        bcs absent
        jsr CHRIN
        asl a
        asl a
        asl a
        asl a
        sta status
        jsr CHRIN
        and #$0F
        ora status
        sta status
:       jsr READST
        bne :+
        jsr CHRIN
        cmp #13
        bne :-
:       jsr CLRCHN
        lda status
        rts

.ifdef FLOPPIES
; Lists the slot's file, and adds up its blocks and the free ones, which stand where a BASIC line has
; its number. The carry is set if they are enough, or if the listing fails.
count_blocks:
        lda #'$'
        sta scratch
        lda #name_end - scratch
        ldx #<scratch
        ldy #0
        sty pages
        jsr open_file
        bcs @done
        lda drive               ; the open-roms KERNAL's CHKIN cannot read channel 0
        jsr TALK
        lda #$60
        jsr TKSA
        lda #0
        sta STATUS
        jsr ACPTR               ; the address
        jsr ACPTR
@line:  jsr ACPTR               ; the link
        jsr ACPTR
        jsr READST
        bne @end
        jsr ACPTR
        clc
        adc pages
        bcs @close
        sta pages
        jsr ACPTR
        cmp #1                  ; 256 or more
        bcs @close
@text:  jsr READST
        bne @end
        jsr ACPTR
        tax
        bne @text
        beq @line
@end:   and #%10000011
        cmp #1
        bcs @close
        lda pages
        cmp #LEAST_BLOCKS
@close: php
        jsr UNTLK
        plp
@done:  php
        lda #FILE
        jsr CLOSE
        plp
        rts
.endif

.pushseg
.segment "STATE"
names:
initialise: .byte "I0"
scratch:    .byte "S"
name:       .byte "0:FERRIC.SAV"
slot:       .byte "0"
name_end:   .byte ",S,"
mode:       .byte "R"
open_end:
drive:      .byte 8
task:       .byte 0
index:      .byte 0
pages:      .byte 0
status:     .byte 0
.popseg

; Trades the bytes of zero page from `first` on for those kept at `other`.
.macro swap_from first, other
        .local next
        ldx #first
next:   lda $00,x
        ldy other - first,x
        sta other - first,x
        sty $00,x
        inx
        bne next
.endmacro
