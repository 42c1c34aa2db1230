; The front of the packed program. It lies where variables will be, so nothing need be moved.

.include "../../images/disk/unpack/zx0.inc"
.export loader

PIECES = 3                      ; as in tools/pack.rs

.segment "LOADER"
loader: prepare_move
        .repeat PIECES
        jsr unpack
        .endrepeat
        jmp (program_entry)
        unpack_routine
        unpack_parameters
        .assert <program_entry <> $FF, lderror, "a 6502 cannot jump through a page's last byte"
