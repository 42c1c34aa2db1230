; The VERA: two layers of tiles, 40 by 30 on the screen, and a voice.
;
; A cell's second byte chooses sixteen colours. tools/pack.rs has what each of them is for.

.include "x16.inc"
.importzp ferric_args
.export start_screen, clear, put, frame, square, load_palette, tone, fade
.export palettes, rim_cells
.export GROUND_TILE, CURSOR_TILE, BAR_TILE, PIECE_TILE, TALLY_TILE, FRAME_TILE, FRAME_CELLS

SELECTED = 3                    ; ferric_game::Ink
TARGET   = 3                    ; ferric_game::mark
DOT      = 7
BLACKS   = $10                  ; the colours of Black's pieces, and of a dark square
DOTS     = $20
FRAMES   = $30

column  = ferric_args
row     = ferric_args+1
tile    = ferric_args+4
colours = ferric_args+5
target  = ferric_args+6

.segment "DRIVER"
start_screen:
        jsr clear
        lda #0
        jsr choose_palette
        ldx #13
:       lda layers,x
        sta VERA_LAYERS,x
        dex
        bpl :-
        lda #2                  ; the whole screen
        sta VERA_CONTROL
        ldx #3
:       lda limits,x
        sta VERA_COMPOSER,x
        dex
        bpl :-
        lda #1
        sta VERA_CONTROL
        aim (VOICE + 2)
        lda #^VOICE             ; with no step
        sta VERA_ADDRESS+2
        ldx #0
        stx VERA_CONTROL
        stx VERA_COMPOSER+3     ; the border
        lda #128                ; no scaling
        sta VERA_COMPOSER+1
        sta VERA_COMPOSER+2
        lda VERA_COMPOSER       ; the owner's choice of output, with both layers and the pointer
        ora #%01110000
        sta VERA_COMPOSER
        rts

clear:  aim UNDER_MAP
        ldy #>(2 * (OVER_MAP - UNDER_MAP))
        lda #0
        tax
:       sta VERA_DATA
        inx
        bne :-
        dey
        bne :-
        rts

; Arguments: the column, the row, the character and its ink.
put:    ldx #0
        lda ferric_args+3
        cmp #SELECTED
        bne :+
        ldx #BAR_TILE
:       lda #BLACKS
        ldy #>UNDER_MAP
        jsr set_cell
        lda ferric_args+3
        jsr times_16
        ldx ferric_args+2
set_over:
        ldy #>OVER_MAP
; Gives the cell at `column` and `row`, in the map at page Y, the tile X and the colours A.
set_cell:
        pha
        sty target
        lda column
        asl a
        asl a
        tay
        lda row
        lsr a
        ora target
        sta VERA_ADDRESS+1
        tya
        ror a
        sta VERA_ADDRESS
        lda #STEP_1
        sta VERA_ADDRESS+2
        stx VERA_DATA
        pla
        sta VERA_DATA
        rts

times_16:
        .repeat 4
        asl a
        .endrepeat
        rts

; The packer lists each cell's column and row, and its tile for each way up.
frame:  lda ferric_args
        sta tile
        lda #FRAME_CELLS
        sta colours
@cell:  ldy colours
        lda rim_cells - 1,y
        sta column
        lda rim_cells + FRAME_CELLS - 1,y
        sta row
        ldx rim_cells + 2 * FRAME_CELLS - 1,y
        lda tile
        beq :+
        ldx rim_cells + 3 * FRAME_CELLS - 1,y
:       lda #FRAMES
        ldy #>UNDER_MAP
        jsr set_cell
        dec colours
        bne @cell
        rts

; Arguments: the place, the look and the tally.
look   = ferric_args+3
figure = ferric_args+10         ; its first tile, or 0
paints = ferric_args+11
left   = ferric_args+12
square: lda ferric_args+1
        sta look
        lda ferric_args
        lsr a
        lsr a
        lsr a
        tax
        eor ferric_args
        lsr a                   ; the carry says that the square is dark
        lda look
        and #$70
        bcc :+
        ora #$08
:       asl a
        sta colours
        lda triples,x
        sta row
        lda ferric_args
        and #7
        tax
        ldy triples,x
        iny
        sty left
        lda look
        and #$08
        asl a
        sta paints
        lda look
        and #7
        tax
        lda look
        and #$7F
        cmp #TARGET << 4
        bne :+
        ldx #DOT
        lda #DOTS
        sta paints
        lda colours
        and #BLACKS
        sta colours
:       lda figures,x
        sta figure
        ldx #GROUND_TILE
        bit look
        bpl :+
        ldx #CURSOR_TILE
:       stx tile

        jsr @three
        inc row
        jsr @three
        inc row
        jsr @three

        lda look                ; A count would cut into a piece.
        and #7
        bne @done
        dec column
        dec row
        dec row
        lda ferric_args+2
        and #$0F
        ldy #BLACKS
        jsr @count
        lda left
        sta column
        inc row
        inc row
        lda ferric_args+2
        .repeat 4
        lsr a
        .endrepeat
        ldy #0
@count: tax
        beq @done
        cpy #BLACKS
        bne :+
        adc #10 - 1             ; and the carry
:       adc #TALLY_TILE
        tax
        tya
        jmp set_over

@three: lda left
        sta column
        jsr @one
        jsr @one
@one:   ldx tile
        inc tile
        lda colours
        ldy #>UNDER_MAP
        jsr set_cell
        ldx figure
        beq :+
        inc figure
:       lda paints
        jsr set_over
        inc column
@done:  rts

load_palette:
        lda ferric_args
choose_palette:
        asl a
        adc #>palettes
        sta @read+2
        aim PALETTE
        ldx #0
        ldy #2
@read:  lda palettes,x
        sta VERA_DATA
        inx
        bne @read
        inc @read+2
        dey
        bne @read
        rts

; Strikes a note: its pitch, its waveform, and how fast it dies away.
tone:   aim VOICE
        lda #0
        sta VERA_DATA
        ldx ferric_args
        stx VERA_DATA
        sta VERA_DATA
        lda ferric_args+1
        sta VERA_DATA
        lda ferric_args+2
        sta fading
        lda #63
        sta volume
        rts

fade:   lda volume
        beq @done
        sec
        sbc fading
        bcs :+
        lda #0
:       sta volume
        ora #$C0                ; left and right
        sta VERA_VOLUME
@done:  rts

volume:  .byte 0
fading:  .byte 0
triples: .byte 0, 3, 6, 9, 12, 15, 18, 21
figures: .byte 0
         .repeat DOT, at
         .byte PIECE_TILE + 9 * at
         .endrepeat
limits:  .byte 0, 640 / 4, 0, 480 / 2
; A map is 64 by 32, with four bits a pixel. It wraps, so the frame's top is its last row.
.macro layer map
         .byte $12, map >> 9, 3, 0, 0
         .word $1000 - BOARD_TOP
.endmacro
layers:  layer UNDER_MAP
         layer OVER_MAP

; The packer fills these in.
palettes:  .res 4 * 512
rim_cells: .res 4 * FRAME_CELLS
