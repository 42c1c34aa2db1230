; Start-up, cold parts and leaving.

.include "oric.inc"
.include "../../images/disk/unpack/fetch.inc"
.import ferric_start, interrupt, ignore_interrupt, start_input, oric_clear, tint
.export start, ferric_panic, ferric_fetch, oric_quit

TICK       = CLOCK_HERTZ / 50 - 2
HIRES_50HZ = $1E

.segment "STARTUP"
start:  ldx #$FF
        txs
        lda #0
        ldx #3 * 40
:       sta TEXT_END - 3 * 40 - 1,x
        dex
        bne :-
        lda #HIRES_50HZ
        sta TEXT_END - 1
        jsr oric_clear
        jsr tint
        ldx #5
:       lda vectors,x
        sta NMI_VECTOR,x
        dex
        bpl :-
        jsr start_input
        lda #%01000000          ; the timer runs freely
        sta VIA_MODES
        lda #<TICK
        sta VIA_TIMER
        lda #>TICK
        sta VIA_TIMER+1
        lda #%11000000
        sta VIA_INTERRUPTS
        cli
        jsr ferric_start

ferric_panic:
        jmp ferric_panic

oric_quit:
        sei
        lda #$7F
        sta VIA_INTERRUPTS
        lda #WITH_BOOT_ROM
        sta DISK_CONTROL
        jmp (RESET_VECTOR)

; The button under the case does nothing.
vectors: .addr ignore_interrupt, oric_quit, interrupt

ferric_fetch:
        fetch_routine
