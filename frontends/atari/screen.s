; The display list, the colours, and writing to the screen and the players.

.include "atari.inc"

.importzp ferric_args
.import atari_glyphs
.export show_players, hide_players, atari_set_hues
.export screen, show_screen, atari_clear, atari_cell, atari_tint, atari_cursor

ROWS       = 25
TOP_LINE   = 16                 ; where row 0 starts in a player, whose bytes are two lines high
LEFT_CLOCK = 48                 ; where column 0 starts; a cell is four colour clocks wide
BOARD      = LEFT_CLOCK + 4
BLANK      = $80                ; a space in inverse

column  = ferric_args
row     = ferric_args + 1
value   = ferric_args + 2
address = ferric_args + 3
mask    = ferric_args + 5

.segment "PLAYERS"
players:
        .res 4 * 128
        .assert players .mod 1024 = 512, lderror, "ANTIC reads the players from the second half of a KB"

.segment "SCREEN"
screen: .res ROWS * 40

.segment "DRAWING"
display_list:
        .byte $70, $70, $70, $42
        .word screen
        .res ROWS - 2, $02
        .byte $10, $02, $41     ; the file letters stand two lines clear of the board
        .word display_list
        .assert display_list / 1024 = * / 1024, lderror, "a display list cannot cross 1 KB"
        .assert atari_glyphs .mod 1024 = 0, lderror, "a character set starts at a whole KB"

; The cursor, the dark squares, one unused, the ink's brightness, the paper, one unused, the border.
colours:
        .byte $82, $18, $18, $18, 0, $00, $1E, 0, $10
positions:
        .byte 0, BOARD, BOARD + 32, BOARD + 64

; Turns every hue by the argument. Each register has the system's copy, in force while the drive works.
atari_set_hues:
        ldx #8
@colour:
        lda PAL                 ; NTSC's hues lie two steps further round
        and #$0E
        beq :+
        lda #$20
:       clc
        adc ferric_args
        clc
        adc colours,x
        sta COLPM0,x
        sta PCOLR0,x
        dex
        bpl @colour
        rts

show_screen:
        lda #0
        sta ferric_args
        jsr atari_set_hues
        ldx #3
:       lda positions,x
        sta HPOSP0,x
        lda #3                  ; a bit is a cell wide
        sta SIZEP0,x
        lda #0                  ; the missiles stay off the screen
        sta HPOSP0+4,x
        dex
        bpl :-
        lda #1                  ; but half a cell in the cursor
        sta SIZEP0
        lda #>(players - 512)
        sta PMBASE
        lda #<display_list
        sta DLISTL
        sta SDLSTL
        lda #>display_list
        sta DLISTL+1
        sta SDLSTL+1
        lda #>atari_glyphs
        sta CHBASE
        sta CHBAS
        lda #1                  ; players before paper
        sta PRIOR
        sta GPRIOR
show_players:
        ldx #2
        lda #PLAYFIELD_DMA | PLAYER_DMA
set_dma:
        stx GRACTL
        sta DMACTL
        sta SDMCTL
        rts

hide_players:
        ldx #0
        lda #PLAYFIELD_DMA
        jsr set_dma
        .repeat 4, player
        stx GRAFP0 + player
        .endrepeat
        rts

atari_clear:
        ldx #250
:       lda #BLANK
        .repeat 4, quarter
        sta screen - 1 + quarter * 250,x
        .endrepeat
        dex
        bne :-
        txa
:       .repeat 2, page
        sta players + page * 256,x
        .endrepeat
        inx
        bne :-
        rts

; column, row, code
atari_cell:
        lda #0
        sta address+1
        lda row
        asl
        asl
        adc row
        asl
        .repeat 2
        asl
        rol address+1
        .endrepeat
        sta address
        lda address+1
        ora #>screen
        sta address+1
        ldy column
        lda value
        sta (address),y
        rts

; column, row, lines: each of the low four bits of `lines` darkens two lines of a cell on the board
atari_tint:
        dec column
        lda column
        and #7
        tax
        lda bits,x
        sta mask
        jsr top_line
        sta address
        lda column              ; times 16, in whole players, after the cursor's
        adc #8
        lsr
        lsr
        lsr
        lsr
        php
        ora #>players
        sta address+1
        asl address
        plp
        ror address
        ldy #3
@line:  lda (address),y
        ora mask
        lsr value
        bcs :+
        eor mask
:       sta (address),y
        dey
        bpl @line
        rts

; column, row, shown: the cursor comes to this square, or leaves it if it is still here
atari_cursor:
        lda column
        asl
        asl
        adc #LEFT_CLOCK
        tay
        jsr top_line
        ldx value
        bne @show
        cmp cursor_line
        bne @done
        cpy cursor_clock
        beq @hide
@done:  rts
@show:  pha
        sty cursor_clock
        jsr @hide
        lda cursor_clock
        sta HPOSP0
        pla
        sta cursor_line
        lda #%10000100          ; a frame
        jsr @fill
        lda #%11111100
        sta players-12,x
        sta players-1,x
        rts
@hide:  lda #0
@fill:  ldx cursor_line
        ldy #12
:       sta players,x
        inx
        dey
        bne :-
        rts

top_line:
        lda row
        asl
        asl
        adc #TOP_LINE
        rts

bits:           .byte $80, $40, $20, $10, $08, $04, $02, $01
cursor_line:    .byte 0
cursor_clock:   .byte 0
