; Lending the machine to the KERNAL, for a save.

.include "plus4.inc"
.import __STATE_RUN__, __STATE_SIZE__
.export keep_kernal_state, kit_transfer := dos_transfer

FLOPPIES    = 1
KERNAL_PAGE = $90               ; the KERNAL's part of zero page starts here
STATUS      = $90

.assert __STATE_RUN__ + __STATE_SIZE__ <= $8000, lderror, "the ROM would hide what a save needs"

.segment "STARTUP"
.include "../kit/dos.inc"

; Notes the drive that we came from, and takes zero page from the KERNAL.
keep_kernal_state:
        lda LAST_DRIVE
        jsr note_drive
swap_zero_page:
        swap_from KERNAL_PAGE, other_page
        rts

enter_kernal:
        lda #0                  ; the KERNAL allows interrupts, and ours would reach its handler
        sta TED_INTERRUPTS
        sta TED_SOUND
        sta SHOW_ROM
        beq swap_zero_page

leave_kernal:
        jsr swap_zero_page
        sta SHOW_RAM
        lda #TIMER_BIT
        sta TED_INTERRUPTS
        cli
        rts

.segment "STATE"
other_page: .res $100 - KERNAL_PAGE, 0
