; For the routine behind `Cells::cell` in src/cells.rs.

column  = ferric_args
row     = ferric_args+1
glyph   = ferric_args+2
colour  = ferric_args+3
address = ferric_args+4

; Stores the glyph, and leaves (address),y at the cell's colour.
.macro set_glyph screen, colours
        lda #0
        sta address+1
        lda row                 ; times 40
        asl a
        asl a
        adc row
        asl a
        .repeat 2
        asl a
        rol address+1
        .endrepeat
        sta address
        lda address+1
        ora #>screen
        sta address+1
        ldy column
        lda glyph
        sta (address),y
        lda address+1
        eor #>screen ^ >colours
        sta address+1
.endmacro
