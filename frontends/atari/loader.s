; The front of the packed program. It switches the ROMs off and unpacks from the stack page.

.include "atari.inc"
.include "../../images/disk/unpack/zx0.inc"

.import start

STACK_PAGE = $0100

; An executable must leave room for a DOS. The disk has none, and low_loader.s is its copy of this.
.ifdef IS_LOW
.export low_loader := loader
.segment "LOADER_LOW"
.else
.export loader
.segment "LOADER"
.endif
loader: sei
        cld
        ldx #0
        stx NMIEN
        stx IRQEN
        stx DMACTL
        stx COLPM0+8            ; a black screen
        dex
        txs
        stx COLDST              ; RESET boots afresh
        lda PORTB
        ora #BASIC_ROM_OFF
        and #<~OS_ROM_ON
        sta PORTB
        ldx #resident_end - resident
:       lda stored-1,x
        sta a:STACK_PAGE-1,x
        dex
        bne :-
        prepare_move
        jmp resident

stored:
        .org STACK_PAGE
resident:
        move_streams
        jsr unpack              ; above the chips
        jsr unpack
        jmp start
        unpack_routine
resident_end:
        .assert resident_end <= $01F0, error, "the unpacker leaves no room for its stack"
        .reloc

        unpack_parameters
