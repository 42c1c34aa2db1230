; What the Microdisc's ROM loads in place of a DOS. It tests the memory, and reads the packed program.
; The ROM has left itself and BASIC out of view, and the screen in text.

.include "oric.inc"
.import loader
.export boot, boot_sectors

sector_zero_page = $00
left   = $08
NOTICE = TEXT + 12 * 40 + 11
BAR    = TEXT + 14 * 40 + 13

.segment "BOOT"
boot:   jmp begin

.include "sector.inc"

begin:  sei
        cld
        lda #$7F
        sta VIA_INTERRUPTS
        lda #ALL_RAM
        sta DISK_CONTROL
        ldx #0
        lda #' '
:       .repeat 4, page
        sta TEXT + page * 256,x
        .endrepeat
        sta TEXT_END - 256,x
        inx
        bne :-

        stx $0500               ; with less memory, one of the next three is the same cell
        inx
        stx $4500
        stx $8500
        stx $C500
        ldy #too_small - words
        lda $0500
        bne stop
        ldy #greeting - words
        jsr say

        lda #<loader
        sta buffer
        lda #>loader
        sta buffer+1
        lda #READ
        sta command
        lda boot_sectors
        sta left
        lda #BOOT_TRACK - 1
        sta track
@track: inc track
        ldx track
        lda #'.'
        sta BAR - BOOT_TRACK,x
        lda #1
        sta sector
@sector:
        jsr move_sector
        bne unreadable
        dec left
        beq @run
        lda sector
        cmp #SECTORS + 1
        bne @sector
        beq @track
@run:   jmp loader

unreadable:
        ldy #apology - words
stop:   jsr say
:       jmp :-

say:    ldx #0
:       lda words,y
        beq :+
        sta NOTICE,x
        iny
        inx
        bne :-
:       rts

words:
greeting:     .byte "  F E R R I C", 0
too_small:    .byte "FERRIC NEEDS 48 KB", 0
apology:      .byte "CANNOT READ THE DISK", 0
; The packer fills this in.
boot_sectors: .byte 0
