; For a machine that keeps its cold parts in the segment PACKED. See doc/lowering.md.

.import ferric_part_ends

.pushseg
.zeropage
zx0_zero_page:
        .res 11
.popseg

.include "zx0.inc"

; Unpacks part X into the window.
.macro fetch_routine
        txa
        asl
        tax
        lda ferric_part_ends,x
        sta source
        lda ferric_part_ends+1,x
        sta source+1
        unpack_routine
.endmacro
