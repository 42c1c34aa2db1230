; The front of the .prg: a BASIC line, and an unpacker that runs in the stack page.

.include "plus4.inc"
.include "../../images/disk/unpack/zx0.inc"
.import start

PIECES   = 6                    ; as in tools/pack.rs
RESIDENT = $0100

.segment "LOADER"
        basic_line
        sei
        cld
        ldx #$FF
        txs
        ldx #resident_end - resident
:       lda stored-1,x
        sta a:RESIDENT-1,x
        dex
        bne :-
        stx TED_BORDER          ; With the screen off, the processor runs at its top speed.
        stx TED_SOUND
        lda #$0B
        sta TED_CONTROL_1
        sta SHOW_RAM
        prepare_move
        jmp resident

stored:
        .org RESIDENT
resident:
        move_streams
        .repeat PIECES
        jsr unpack
        .endrepeat
        jmp start
        unpack_routine
resident_end:
        .assert resident_end <= $01F0, error, "the unpacker leaves no room for its stack"
        .reloc
        unpack_parameters
