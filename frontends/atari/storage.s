; Saving and loading on drive 1, through the system's disk handler.
;
; The handler needs its ROM, its interrupts, its half of zero page and a buffer below the ROM.
; All are given back to it for each sector.

.include "atari.inc"
.include "disk.inc"

.importzp ferric_args
.import resume, show_players, hide_players
.export atari_transfer, system_zero_page

; As in ferric_game::Disk.
DONE      = 0
MISSING   = 3
PROTECTED = 4
FAILED    = 6

SAVE_SECTORS = 1280 / SECTOR_BYTES      ; ferric_game::SAVE_BYTES
DVSTAT       = $02EA                    ; the drive's status
WRITE_PROTECT = $08

task    = ferric_args
slot    = ferric_args + 1
buffer  = ferric_args + 2
count   = ferric_args + 4

.segment "RESIDENT"
; 0 to read, 1 to write or 2 to peek; slot; buffer
atari_transfer:
        ldx #3                  ; whatever a DOS or a loader had hooked in is gone
:       lda system_vectors,x
        sta VVBLKI,x
        dex
        bpl :-
        inx
        stx CDTMV2
        stx CDTMV2+1
        stx system_zero_page + POKMSK
        stx DSCTLN+1
        lda #SECTOR_BYTES
        sta DSCTLN
        jsr hide_players        ; with the cycles that they take, the handler can miss a drive's answer
        jsr transfer
        pha
        jsr show_players
        pla
        rts

transfer:
        lda #LABEL_SECTOR       ; write only on the game's own disk
        sta DAUX1
        lda #0
        sta DAUX1+1
        lda #READ_SECTOR
        jsr command
        bmi @missing
        ldx #LABEL_BYTES - 1
:       lda sector,x
        cmp label,x
        bne @missing
        dex
        bpl :-
        ldx slot
        lda slot_sectors,x
        sta DAUX1
        cpx #2
        rol DAUX1+1
        lda #SAVE_SECTORS
        ldx task
        cpx #2
        bne :+
        lda #1
:       sta count

@sector:
        inc DAUX1
        lda task
        lsr
        bcc @read
        ldy #SECTOR_BYTES - 1
:       lda (buffer),y
        sta sector,y
        dey
        bpl :-
        lda #WRITE_SECTOR
        jsr command
        bpl @next
        lda #GET_STATUS
        jsr command
        bmi @failed
        lda DVSTAT
        and #WRITE_PROTECT
        beq @failed
        lda #PROTECTED
        rts
@missing:
        lda #MISSING
        rts
@read:  lda #READ_SECTOR
        jsr command
        bmi @failed
        ldy #SECTOR_BYTES - 1
:       lda sector,y
        sta (buffer),y
        dey
        bpl :-
@next:  clc
        lda buffer
        adc #SECTOR_BYTES
        sta buffer
        bcc :+
        inc buffer+1
:       dec count
        bne @sector
        lda #DONE
        rts
@failed:
        lda #FAILED
        rts

; Gives the drive the command in A, for the sector in DAUX1. Negative if it failed.
command:
        sta DCOMND
        lda #1
        sta DUNIT
        lda #<sector
        sta DBUFLO
        lda #>sector
        sta DBUFLO+1
        lda #0
        sta AUDC1
        jsr change_hands
        lda #VERTICAL_BLANK
        sta NMIEN
        cli
        jsr DSKINV
        sei
        jsr change_hands
        jsr resume
        lda DSTATS
        rts

; Stops the interrupt, turns the ROM on or off, and exchanges the lower half of zero page.
change_hands:
        lda #0
        sta NMIEN
        ldx #$7F
:       lda $00,x
        ldy system_zero_page,x
        sta system_zero_page,x
        sty $00,x
        dex
        bpl :-
        lda PORTB
        eor #OS_ROM_ON
        sta PORTB
        rts

; The low byte of the sector before each slot.
slot_sectors:
        .byte LABEL_SECTOR, LABEL_SECTOR + SLOT_SECTORS
        .repeat 6, more
        .byte MORE_SECTOR - 257 + more * SLOT_SECTORS
        .endrepeat
system_vectors:
        .word SYSVBV, XITVBV
label:  .byte "FERRIC SAVES 1"
LABEL_BYTES = * - label

        .assert * <= $C000, lderror, "this must stay in view while the ROM is on"

; The system's I/O control blocks, which the disk handler does not use.
sector = $0340

.segment "DRAWING"
system_zero_page:
        .res $80
