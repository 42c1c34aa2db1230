; The front of FERRIC.SYSTEM. It runs in the screen's memory, started by block 0 or by a user's
; ProDOS, and unpacks the game over whatever was there.

.include "apple2.inc"
.include "disk.inc"
.include "../../images/disk/unpack/zx0.inc"

.import start, request_unit, boot_driver, firmware_holes, speed, has_clock
.export loader

ROM_MODEL    = $FBB3            ; 6 from the //e on
ROM_SUBMODEL = $FBC0            ; 0 on a //c
ROM_IDENTIFY = $FE1F            ; a routine that starts with LDA on a IIgs, and with RTS on the others
firmware     = $06
count        = $08

.segment "LOADER"
loader: sei
        cld
        ldx #$FF
        txs
        bit SHOW_ROM
        sta STORE80_OFF
        sta COLUMNS40
        sta PRIMARY_SET
        bit VIDEX_OFF
        jsr measure_speed
        pha
        lda ROM_IDENTIFY
        cmp #$AD
        php

        clc
        lda #<streams
        adc streams_length
        sta source
        lda #>streams
        adc streams_length+1
        sta source+1
        bit SHOW_BANK1
        bit SHOW_BANK1
        jsr unpack
        plp
        bne :+
        inc has_clock
:       pla
        sta speed
        jsr note_drive
        bit SHOW_BANK2
@next:  jsr unpack
        lda source+1
        cmp #>(streams + 256)
        bcs @next
        lda source
        cmp #<streams
        bne @next
        jmp start

; Notes the boot drive, its driver, and that firmware's screen holes.
note_drive:
        ldx #7
:       .repeat 8, hole
        lda TEXT_PAGE + hole * $80 + HOLE,x
        sta firmware_holes + hole * 8,x
        .endrepeat
        dex
        bpl :-
        lda LAST_UNIT
        and #$F0
        sta request_unit
        lsr
        lsr
        lsr
        lsr
        and #7
        beq @none
        ora #$C0
        sta firmware+1
        lda #0
        sta firmware
        ldy #5
:       lda (firmware),y
        cmp disk_signature-1,y
        bne @none
        dey
        dey
        bpl :-
        lda (firmware),y
        cmp #$FF                ; a Disk II for 13 sectors
        beq @none
        sta boot_driver
        lda firmware+1
        sta boot_driver+1
@none:  rts

disk_signature:
        .byte $20, 0, $00, 0, $03

; Returns the CPU's speed in sixteenths of a standard Apple's. The beam takes 192 lines over the
; picture, in PAL and NTSC alike, and that is the longer of the two states of BLANKING.
; A II+ and a //c cannot see the beam in this way.
measure_speed:
        lda ROM_MODEL
        cmp #6
        bne @standard
        lda ROM_SUBMODEL
        beq @standard
        jsr time_state          ; part of a state
        jsr time_state
        pha
        jsr time_state
        pla
        cmp count
        bcs :+
        lda count
:       cmp #18                 ; within the error of the count
        bcc @standard
        cmp #$FF                ; the beam never came
        bne @done
@standard:
        lda #16
@done:  rts

; Counts, up to 255, the rounds of twelve lines (780 cycles) until BLANKING changes.
time_state:
        lda #0
        sta count
        lda BLANKING
        tay
@round: ldx #151
@wait:  dex
        bne @wait
        .assert >@wait = >*, error, "a page boundary would slow the loop"
        inc count
        beq @never
        tya
        eor BLANKING
        nop
        nop
        nop
        nop
        bpl @round
        lda count
        rts
@never: dec count
        lda count
        rts

        unpack_routine
        unpack_parameters
