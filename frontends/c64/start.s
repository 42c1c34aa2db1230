; Start-up, cold parts, sound and leaving.

.include "c64.inc"
.include "../../images/disk/unpack/fetch.inc"
.import ferric_start, keep_kernal_state, start_input, interrupt, ignore_interrupt
.import c64_clear
.importzp ferric_args
.export ferric_panic, ferric_fetch, c64_tone, c64_quit

; Cycles in a fiftieth of a second.
PAL_TICK  = (CLOCK_HERTZ + 25) / 50
NTSC_TICK = (NTSC_CLOCK_HERTZ + 25) / 50

.segment "STARTUP"
        sei
        cld
        ldx #$FF
        txs
        jsr keep_kernal_state
        lda #<interrupt
        sta IRQ_VECTOR
        lda #>interrupt
        sta IRQ_VECTOR+1
        lda #<ignore_interrupt  ; RESTORE
        sta NMI_VECTOR
        lda #>ignore_interrupt
        sta NMI_VECTOR+1
        jsr c64_clear

        show WITH_IO
        lda #$7F
        sta CIA1_INTERRUPTS
        sta CIA2_INTERRUPTS
        lda #0
        sta VIC_INTERRUPTS
        sta VIC_SPRITES
        sta VIC_BORDER
        ldx #SID_VOLUME - SID
:       sta SID,x
        dex
        bpl :-
        lda #15
        sta SID_VOLUME
        lda CIA2_PORT_A         ; the VIC sees $0000-$3FFF
        and #%00111100
        ora #%00000011
        sta CIA2_PORT_A
        ldx #2                  ; black, white and grey
:       lda papers,x
        sta VIC_PAPERS,x
        dex
        bpl :-
        lda #$12                ; characters at $0400, glyphs at $0800
        sta VIC_MEMORY
        lda #$18                ; a cell may be in multicolour
        sta VIC_CONTROL_2
        lda #$1B                ; 25 rows of text
        sta VIC_CONTROL_1

        ; PAL has 312 lines and NTSC at most 263, so note the last line before the top.
:       bit VIC_CONTROL_1
        bmi :-
:       bit VIC_CONTROL_1
        bpl :-
:       tay
        lda VIC_RASTER
        bit VIC_CONTROL_1
        bmi :-
        lda #<(PAL_TICK - 1)
        ldx #>(PAL_TICK - 1)
        cpy #<280
        bcs :+
        lda #<(NTSC_TICK - 1)
        ldx #>(NTSC_TICK - 1)
:       sta CIA1_TIMER
        stx CIA1_TIMER+1
        lda #$11
        sta CIA1_CONTROL
        lda #$81
        sta CIA1_INTERRUPTS
        jsr start_input
        show ALL_RAM
        cli
        jsr ferric_start

ferric_panic:
        sei
        show WITH_IO
        lda #2
        sta VIC_BORDER
:       jmp :-

papers: .byte 0, 1, 12

ferric_fetch:
        fetch_routine

; Strikes a note that dies away by itself: pitch, waveform, decay.
c64_tone:
        show WITH_IO
        lda ferric_args
        sta SID_PITCH_HIGH
        lda ferric_args+2
        sta SID_DECAY
        ldx ferric_args+1
        stx SID_CONTROL
        inx                     ; the gate
        stx SID_CONTROL
        show ALL_RAM
        rts

c64_quit:
        sei
        show AS_AT_RESET
        jmp (RESET_VECTOR)
