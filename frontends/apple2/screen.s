; Drawing on the high-resolution screen: 192 lines of 40 bytes, seven pixels a byte.

.include "apple2.inc"

.importzp ferric_args
.import apple_hidden_font, apple_font, apple_bodies
.export hide_font, apple_palette

; As in src/art.rs.
HIDDEN_GLYPHS = 64
SQUARE_HEIGHT = 22
SHAPE_HEIGHT  = 21
SHAPE_ROWS    = 7 * SHAPE_HEIGHT + 2
DOT           = 7

BOARD_TOP   = 3
LETTERS_TOP = 183
PANEL       = 26
SELECTED    = 3                 ; Ink::Selected
BLACK       = 8                 ; in a look
TARGET      = 3                 ; mark::TARGET

column  = ferric_args
line    = ferric_args + 4
address = ferric_args + 5       ; of `column` in the line that was last looked up
invert  = ferric_args + 7
count   = ferric_args + 8
pixels  = ferric_args + 9
top     = ferric_args + 11
paints  = ferric_args + 12      ; for odd and even lines
edge    = ferric_args + 12      ; three bytes, once the paints are done with
look    = ferric_args + 1
tally   = ferric_args + 2

        gateway apple_clear, clear
        gateway apple_put, put
        gateway apple_frame, frame
        gateway apple_square, square

.segment "RESIDENT"
apple_palette:
        .byte 0                 ; turns each hue into another

.segment "ONCE"
; Puts a glyph in each of the picture's holes.
hide_font:
        lda #<apple_hidden_font
        sta address
        lda #>apple_hidden_font
        sta address+1
        ldx #0
@glyph: txa
        jsr find_hole
        ldy #7
:       lda (address),y
        sta (pixels),y
        dey
        bpl :-
        lda address
        adc #8
        sta address
        bcc :+
        inc address+1
:       inx
        cpx #HIDDEN_GLYPHS
        bne @glyph
        rts

.segment "BANKED"
clear:  lda #>SCREEN
        sta address+1
        ldx #>SCREEN
@page:  lda #0
        jsr @half
        lda #$80
        jsr @half
        inc address+1
        dex
        bne @page
        rts
@half:  sta address
        lda #0
        ldy #HOLE - 1
:       sta (address),y
        dey
        bpl :-
        rts

; Points `pixels` at the eight rows of glyph A. Keeps X and Y.
find_glyph:
        cmp #HIDDEN_GLYPHS
        bcc find_hole
        asl
        asl
        asl
        php
        clc
        adc #<apple_font
        sta pixels
        lda #>apple_font
        adc #0
        plp
        adc #0
        sta pixels+1
        rts
; The same for a hidden glyph. It clears the carry.
find_hole:
        lsr
        ora #>SCREEN
        sta pixels+1
        lda #HOLE << 1
        ror
        sta pixels
        rts

; Points `address` at `column` in `line`, and steps `line`. Keeps X; Y becomes zero.
next_line:
        lda line
        lsr
        lsr
        lsr
        tay
        lda row_low,y
        clc
        adc column
        sta address
        lda line
        inc line
        and #7
        asl
        asl
        ora row_high,y
        sta address+1
        ldy #0
        rts

; column, row, ascii, ink
put:    lda #0
        ldy ferric_args+3
        cpy #SELECTED
        bne :+
        lda #$7F
:       ldy column
        cpy #PANEL
        bne :+
        pha                     ; a bar starts two pixels early, or its first letter would lose an edge
        and #$60
        dec column
        ldy #' '
        jsr @cell
        inc column
        pla
:       ldy ferric_args+2
; Draws the character in Y, with its pixels flipped by A. The panel is drawn whole, so this is quick.
@cell:  sta invert
        tya
        sec
        sbc #' '
        jsr find_glyph
        ldx ferric_args+1
        lda row_low,x
        clc
        adc column
        sta address
        lda row_high,x
        ora #7 * 4
        ldx #0
        ldy #7
        sec
:       sta address+1
        lda (pixels),y
        eor invert
        sta (address,x)
        lda address+1
        sbc #4
        dey
        bpl :-
        rts

; Draws the character in A at `column` and any `line`.
character:
        ldx #0
; The same, with its pixels flipped by X.
flipped_character:
        stx invert
        sec
        sbc #' '
        jsr find_glyph
        ldx #8
@row:   jsr next_line
        lda (pixels),y
        eor invert
        sta (address),y
        inc pixels
        bne :+
        inc pixels+1
:       dex
        bne @row
        rts

; flipped
frame:  lda ferric_args
        beq :+
        lda #7
:       sta look
        lda #7
        sta tally
@edge:  ldx tally
        lda #0
        sta column
        lda rank_tops,x
        clc
        adc #7
        sta line
        txa
        eor look
        eor #7
        adc #'1'
        jsr character
        ldx tally
        ldy file_columns,x
        iny
        sty column
        lda #LETTERS_TOP
        sta line
        txa
        eor look
        clc
        adc #'a'
        jsr character
        dec tally
        bpl @edge
        rts

; place, look, tally
square: lda ferric_args
        lsr
        lsr
        lsr
        tax
        lda rank_tops,x
        sta top
        sta line
        txa
        eor ferric_args
        lsr                     ; the carry is set on a dark square
        lda ferric_args
        and #7
        tax
        lda file_columns,x
        sta column
        lda look
        and #$7F
        eor #TARGET << 4        ; an empty target gets a dot in place of a colour
        bne :+
        lda look
        eor #TARGET << 4 | BLACK | DOT
        sta look
:       lda #WHITE
        bcc :+
        lda apple_palette
:       sta paints
        sta paints+1
        lda look
        and #$70
        beq :+
        lsr
        lsr
        lsr
        lsr
        tax
        lda mark_paints-1,x
        eor apple_palette
        sta paints
        lda #WHITE
        sta paints+1

:       lda #SQUARE_HEIGHT
        sta count
@paper: lda line
        and #1
        tax
        lda paints,x
        tax
        jsr next_line
        lda column
        lsr
        bcc :+
        inx
:       lda colours,x
        sta (address),y
        ldy #2
        sta (address),y
        dey
        txa
        eor #1
        tax
        lda colours,x
        sta (address),y
        dec count
        bne @paper

        lda look
        jsr stamp
        lda look
        bpl :+
        jsr cursor

; White's count goes at the bottom left and Black's at the top right, so that those of two squares
; never touch. On a piece they would cut into it.
:       lda look
        and #7
        bne @none
        lda tally
        lsr
        lsr
        lsr
        lsr
        ldx #$7F
        ldy #SQUARE_HEIGHT - 9
        jsr @count
        inc column
        lda tally
        and #15
        beq @none
        ldx #0
        ldy #1
        jsr @count
        inc column              ; a margin, or a light square would swallow the digit
        lda #' '
        ldy #1
        bne @cell
@count: ora #'0'
        cmp #'0'
        beq @none
@cell:  pha
        tya
        clc
        adc top
        sta line
        pla
        jmp flipped_character
@none:  rts

; Lays the shape in A's low three bits, if any, over the square. Bit 3 makes it black.
; A white shape is its body inside a dark outline, two pixels wide. A black one has a lit edge of one
; pixel, or it would vanish into a dark square's stripes on a monochrome monitor.
stamp:  ldx #0
        bit black_bit
        bne :+
        dex
:       stx invert              ; all ones for a white shape
        and #7
        bne :+
        rts
:       tax
        lda top
        sta line
        lda shape_starts-1,x
        tax
        lda #SHAPE_HEIGHT
        sta count
@row:   .repeat 3, third        ; a line across the body belongs to the shape
        lda apple_bodies + third * SHAPE_ROWS - 1,x
        and apple_bodies + third * SHAPE_ROWS + 1,x
        ora apple_bodies + third * SHAPE_ROWS,x
        sta edge + third
        .endrepeat
        jsr widen
        lda invert
        beq :+
        jsr widen
:       jsr next_line
        .repeat 3, third
        lda edge + third
        ora apple_bodies + third * SHAPE_ROWS - 1,x
        ora apple_bodies + third * SHAPE_ROWS + 1,x
        jsr lay_edge
        eor apple_bodies + third * SHAPE_ROWS,x
        sta (address),y
        iny
        .endrepeat
        inx
        dec count
        bne @row
        rts

; Gives the screen's byte with the pixels in A lit for a black shape, and dark for a white one.
lay_edge:
        sta pixels
        and invert
        sta pixels+1
        lda (address),y
        ora pixels
        eor pixels+1
        rts

; Adds a pixel to both sides of all that is in `edge`.
widen:  clc
        .repeat 3, third
        lda edge + third
        rol
        cmp #$80
        ora edge + third
        and #$7F
        sta edge + third
        .endrepeat
        clc
        .repeat 3, third
        lda edge + 2 - third
        bcc :+
        ora #$80
:       lsr
        ora edge + 2 - third
        sta edge + 2 - third
        .endrepeat
        rts

; Darkens two pixels all round the square.
cursor: lda top
        sta line
        lda #SQUARE_HEIGHT
        sta count
@row:   jsr next_line
        ldx #0
        lda count
        cmp #3
        bcc @third
        cmp #SQUARE_HEIGHT - 1
        bcs @third
        ldx #3
@third: lda (address),y
        and inside,x
        sta (address),y
        inx
        iny
        cpy #3
        bne @third
        dec count
        bne @row
        rts

black_bit:
        .byte BLACK
inside: .byte $80, $80, $80, $FC, $FF, $9F
shape_starts:
        .repeat 7, shape
        .byte 1 + shape * SHAPE_HEIGHT
        .endrepeat
rank_tops:
        .repeat 8, rank
        .byte BOARD_TOP + rank * SQUARE_HEIGHT
        .endrepeat
file_columns:
        .byte 1, 4, 7, 10, 13, 16, 19, 22

; Each colour's byte in an even and an odd column. Bit 7 picks between the two pairs of hues.
colours:
        .byte $D5, $AA          ; blue, for the dark squares
ORANGE = * - colours
        .byte $AA, $D5
GREEN  = * - colours
        .byte $2A, $55
VIOLET = * - colours
        .byte $55, $2A
WHITE  = * - colours
        .byte $FF, $FF

; On a monochrome monitor all hues look alike, so a mark's hue is on every other line only.
mark_paints:
        .byte ORANGE            ; the last move
        .byte GREEN, GREEN      ; chosen, and a capture
        .byte VIOLET, ORANGE    ; check, and an attacker
        .byte GREEN             ; a defender

row_low:
        .repeat 24, row
        .byte (row & 1) << 7 | row / 8 * 40
        .endrepeat
row_high:
        .repeat 24, row
        .byte >SCREEN | row >> 1 & 3
        .endrepeat
