; What runs before the packed program is loaded: the .xex's first two parts, and the .atr's boot sectors.

.include "atari.inc"
.include "disk.inc"

.export prepare, stash

PUT_CHARACTERS = 11
OPEN  = 3
CLOSE = 12
END_OF_LINE = $9B

; Switches BASIC off and moves the text screen out of the program's way. On a machine without RAM
; under its ROMs, or with a cartridge in, it says so and never returns.
.macro prepare_machine
.scope
        sei
        lda #0
        sta NMIEN
        lda PORTB
        ora #BASIC_ROM_OFF | OS_ROM_ON
        tay
        eor #OS_ROM_ON
        sta PORTB
        ldx #0
        .repeat 2, place        ; RAM takes a change; ROM does not
        lda $BFFF + place * $3F00
        inc $BFFF + place * $3F00
        cmp $BFFF + place * $3F00
        sta $BFFF + place * $3F00
        bne :+
        inx
:       .endrepeat
        sty PORTB
        lda #VERTICAL_BLANK
        sta NMIEN
        cli
        txa
        beq enough
        lda #<too_small
        ldx #>too_small
        ldy #loading - too_small
        jsr print
halt:   jmp halt

too_small:
        .byte "Ferric needs an XL or XE with 64 KB,", END_OF_LINE, "and no cartridge.", END_OF_LINE
loading:
        .byte "Loading Ferric", END_OF_LINE
editor: .byte "E:", END_OF_LINE

enough: lda #$C0
        sta RAMTOP
        sta BASICF
        lda #CLOSE
        jsr call
        lda #<editor
        sta ICBAL
        lda #>editor
        sta ICBAL+1
        lda #12                 ; to read and write
        sta ICAX1
        lda #OPEN
        jsr call
        lda #<loading
        ldx #>loading
        ldy #editor - loading
print:  sta ICBAL
        stx ICBAL+1
        sty ICBLL
        lda #0
        sta ICBLL+1
        lda #PUT_CHARACTERS
call:   sta ICCOM
        ldx #0
        jmp CIOV
.endscope
.endmacro

.segment "PREPARE"
prepare:
        prepare_machine

; The executable is larger than the memory between a DOS and the screen. So its first 4 KB come behind
; this routine, which moves them under the OS ROM.
.segment "BOOT_STASH"
stash:  sei
        ldx #0
        stx NMIEN
        dec PORTB               ; OS_ROM_ON is the lowest bit
:       .repeat 16, page
        lda stash + 256 + page * 256,x
        sta $D800 + page * 256,x
        .endrepeat
        inx
        bne :-
        inc PORTB
        lda #VERTICAL_BLANK
        sta NMIEN
        cli
        rts

.segment "BOOT"
header: .byte 0, 3              ; three sectors
        .word header, COLDSV
sectors_left = header + 3 * SECTOR_BYTES - 2    ; filled in by images/disk
        jsr prepare_to_boot
        lda #<PROGRAM_ADDRESS
        sta DBUFLO
        lda #>PROGRAM_ADDRESS
        sta DBUFLO+1
        lda #PROGRAM_SECTOR
        sta DAUX1
        lda #0
        sta DAUX1+1
        lda #READ_SECTOR
        sta DCOMND
@sector:
        jsr DSKINV
        bmi @failed
        lda DBUFLO
        eor #SECTOR_BYTES
        sta DBUFLO
        bne :+
        inc DBUFLO+1
:       inc DAUX1
        bne :+
        inc DAUX1+1
:       lda sectors_left
        bne :+
        dec sectors_left+1
:       dec sectors_left
        lda sectors_left
        ora sectors_left+1
        bne @sector
        jmp PROGRAM_ADDRESS
@failed:
        sec                     ; the system says BOOT ERROR and tries again
        rts

prepare_to_boot:
        prepare_machine
