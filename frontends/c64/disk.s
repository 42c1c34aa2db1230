; Lending the machine to the KERNAL, for a save.

.include "c64.inc"
.import ignore_interrupt, __BSS_RUN__, __BSS_SIZE__
.export keep_kernal_state, kit_transfer := dos_transfer

FLOPPIES     = 1
OPEN_ROMS    = 1
KERNAL_PAGE  = $90              ; the KERNAL's part of zero page starts here
STATUS       = $90
BYTE_IS_HELD = $94
SERIAL_TEMP  = $A4
LAST_DRIVE   = $BA
KERNAL_NMI   = $0318

.assert __BSS_RUN__ + __BSS_SIZE__ <= $D000, lderror, "the I/O chips would hide the save's buffer"

.segment "STARTUP"
.include "../kit/dos.inc"

; Notes the drive that we came from, and takes zero page from the KERNAL.
keep_kernal_state:
        lda LAST_DRIVE
        jsr note_drive
        lda #<ignore_interrupt
        sta KERNAL_NMI
        lda #>ignore_interrupt
        sta KERNAL_NMI+1
swap_zero_page:
        swap_from KERNAL_PAGE, other_page
        rts

enter_kernal:
        show WITH_IO            ; the KERNAL allows interrupts, and ours would reach its handler
        lda #$7F
        sta CIA1_INTERRUPTS
        lda CIA1_INTERRUPTS
        jsr swap_zero_page
        show WITH_KERNAL
        rts

leave_kernal:
        show WITH_IO
        jsr swap_zero_page
        lda #$81
        sta CIA1_INTERRUPTS
        show ALL_RAM
        cli
        rts

.segment "STATE"
other_page: .res $100 - KERNAL_PAGE, 0
