; The picture: 200 lines of 40 cells, each six pixels wide.
;
; A colour costs a cell, and lasts to the end of its line. So the board is white on even lines and
; tinted on odd ones, by column 0, and column 25 gives each row of the panel its ink. A cell with its top
; bit set shows the opposite colours, and that makes the marks.

.include "oric.inc"
.importzp ferric_args
.import oric_font, oric_rows, oric_keeps, oric_bodies
.export oric_clear, oric_put, oric_frame, oric_square, oric_palette, tint

BLANK    = $40                  ; a byte with this bit holds pixels, and one below $20 a colour
PIXELS   = $3F
GREEN    = 2
YELLOW   = 3
CYAN     = 6
WHITE    = 7
GAP      = 25
SELECTED = 3                    ; ferric_game::Ink
TARGET   = 3                    ; ferric_game::mark
DOT      = 7

column = ferric_args
row    = ferric_args+1
ascii  = ferric_args+2
ink    = ferric_args+3
line   = ferric_args+4
glyph  = ferric_args+6
flip   = ferric_args+8
height = ferric_args+9

.segment "STARTUP"
oric_clear:
        jsr first_line
@line:  ldy #39
        lda #BLANK
:       sta (line),y
        dey
        bpl :-
        jsr next_line
        dex
        bne @line
        rts

; Also counts the picture's lines in X.
first_line:
        ldx #200
        lda #0
        sta column
        sta row
; Points `line` at the cell of `column` and `row`.
locate: lda row
        lsr a
        lsr a
        sta line+1
        lda row
        .repeat 3
        ror a
        .endrepeat
        and #$C0
        clc
        adc column
        sta line
        lda line+1
        adc row
        adc #>PICTURE
        sta line+1
        rts

next_line:
        lda #40
advance:
        clc
        adc line
        sta line
        bcc :+
        inc line+1
:       rts

; Sets the colours of the board's lines, and makes the panel's white unless they have one.
tint:   jsr first_line
@line:  ldy #GAP
        lda (line),y
        cmp #BLANK
        bcc :+
        lda #WHITE
        sta (line),y
:       txa
        lsr a
        lda #BLANK
        bcc :+
        ldy oric_palette
        lda tints,y
:       ldy #0
        sta (line),y
        jsr next_line
        dex
        bne @line
        rts

oric_put:
        lda column
        cmp #GAP + 1
        bne character
        dec column
        jsr locate
        inc column
        ldy #0
        lda (line),y
        cmp #BLANK              ; the help has text there
        bcs character
        ldx #8
:       ldy ink
        lda inks,y
        ldy #0
        sta (line),y
        jsr next_line
        dex
        bne :-
character:
        lda #8
; The same for a glyph's first A rows.
top_rows:
        sta height
        jsr locate
        lda #BLANK
        ldx ink
        cpx #SELECTED
        bne :+
        lda #BLANK | PIXELS
:       sta flip
        ldx #0
        stx glyph+1
        lda ascii
        .repeat 3
        asl a
        rol glyph+1
        .endrepeat
        adc #<(oric_font - 8 * ' ')
        sta glyph
        lda glyph+1
        adc #>(oric_font - 8 * ' ')
        sta glyph+1
        ldy #0
@row:   lda (glyph),y
        eor flip
        sta (line,x)
        lda #40
        adc line                ; the carry is clear
        sta line
        bcc :+
        inc line+1
:       iny
        cpy height
        bne @row
        rts

; A rank's small digit takes the tint's place on two lines. There the first square gives the tint.
turned = ferric_args+10
count  = ferric_args+11
oric_frame:
        ldx ferric_args
        lda turns,x
        sta turned
        jsr tint
        stx ink
        ldx #7
@name:  stx count
        txa
        asl a
        adc count
        pha
        sta row
        lda #0
        sta column
        txa
        eor turned
        pha
        eor #7
        adc #'z' + 1
        sta ascii
        lda #5
        jsr top_rows
        pla
        clc
        adc #'a'
        sta ascii
        pla
        adc #2
        sta column
        lda #24
        sta row
        jsr character
        ldx count
        dex
        bpl @name
        rts

; Arguments: the place, the look and the tally.
look   = ferric_args+3
ground = ferric_args+6
side   = ferric_args+8          ; all pixels for Black
edge   = ferric_args+9          ; the pixels that the cursor leaves of the first and last two lines
insides = ferric_args+10        ; and of each cell of the others
index  = ferric_args+13
lines  = ferric_args+14
shade  = ferric_args+15
kept   = ferric_args+7
oric_square:
        lda ferric_args+1
        sta look
        lda ferric_args
        lsr a
        lsr a
        lsr a
        sta row
        eor ferric_args
        and #1
        sta shade
        lda row
        asl a
        adc row
        sta row
        lda ferric_args
        and #7
        sta column
        sec
        rol a
        adc column
        sta column
        jsr locate

        lda look
        and #7
        tay
        lda look
        lsr a
        lsr a
        lsr a
        lsr a
        ldx #0
        bcc :+
        ldx #PIXELS
:       stx side
        and #7
        beq @unmarked
        cpy #0
        bne @marked
        cmp #TARGET
        bne @marked
        ldy #DOT
        bne @unmarked
@marked:
        sta shade
        inc shade
@unmarked:
        asl shade
        lda starts,y
        sta index

        ldx #3
:       lda #$FF
        bit look
        bpl :+
        lda cursor,x
:       sta edge,x
        dex
        bpl :--

        lda #24
        sta lines
@line:  lda lines
        and #1
        ora shade
        tax
        lda grounds,x
        eor side
        sta ground
        ldx lines
        lda #$FF
        cpx #23
        bcs :+
        cpx #3
        bcs :++
:       lda edge
:       sta kept
        ldy index
        ldx oric_rows,y
        ldy #0
@cell:  lda ground
        and oric_keeps,x
        eor side
        eor oric_bodies,x
        and insides,y
        and kept
        bpl :+
        eor #PIXELS
:       sta (line),y
        inx
        iny
        cpy #3
        bne @cell
        ldx column
        dex
        bne :+
        lda lines               ; the second line and the fourth
        ora #2
        cmp #23
        bne :+
        ldy oric_palette
        lda tints,y
        ora #$80                ; so that the cell is white, as the line is lit
        sta (line,x)
:       jsr next_line
        inc index
        dec lines
        bne @line

        lda look                ; A count would cut into a piece.
        and #7
        bne @done
        lda ferric_args+2
        pha
        inc column
        inc column
        ldx #0
        and #$0F
        jsr @count
        dec column
        dec column
        inc row
        inc row
        ldx #SELECTED
        pla
        lsr a
        lsr a
        lsr a
        lsr a
@count: beq @done
        stx ink
        ora #'0'
        sta ascii
        jmp character
@done:  rts

turns:   .byte 0, 7
inks:    .byte WHITE, CYAN, YELLOW, WHITE
tints:   .byte YELLOW, CYAN, GREEN, WHITE
cursor:  .byte $C0, $CF, $FF, $FC
starts:  .byte 0, 24, 48, 72, 96, 120, 144, 168
; A white line and a tinted one: of a light square, of a dark one, and of each mark.
grounds: .byte $7F, $7F, $40, $7F, $6A, $55, $FF, $C0, $FF, $C0, $C0, $C0, $F6, $DB, $76, $76

.segment "STATE"
oric_palette: .byte 0
