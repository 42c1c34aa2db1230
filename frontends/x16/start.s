; Start-up, and what is fetched from the banks: cold parts and the book.

.include "x16.inc"
.import interrupt, kernal_interrupt, keep_kernal_state, x16_quit, begin, start_screen
.import copy, copy_bank, copy_from, copy_to
.import ferric_window, ferric_window_end, ferric_part_starts
.import __LOW_START__, __RESIDENT_SIZE__, __FAR_RUN__, __FAR_SIZE__
.importzp ferric_args
.export fetch, read_book, first_page
.export MAIN_BANK, FAR_BANK, TILE_BANK, BOOK_BANK, END_BANK

IO         = $9F00
BANK_PAGES = $20
SCRATCH    = $0500              ; a bank's worth that is free until low memory is filled

.assert __RESIDENT_SIZE__ <= 256, lderror, "start-up copies only a page by itself"
.assert __FAR_RUN__ = 0 .and __FAR_SIZE__ <= $3000, lderror, "the cold parts need another bank"

.macro point operand, address
        lda #<(address)
        sta operand
        lda #>(address)
        sta operand+1
.endmacro

.segment "ENTRY"
        .assert * = WINDOW, lderror, "boot.s looks here"
        .byte "FE"
        cmp #END_BANK
        beq :+
        rts
:       sei
        cld
        ldx #$FF
        txs
        inx
        stx ROM_BANK
        stx VERA_CONTROL
:       lda first_page,x
        sta __LOW_START__,x
        inx
        bne :-

        ; The tiles go by way of low memory, since this code needs the window.
        lda VERA_COMPOSER
        and #%00000111          ; no layer meanwhile
        sta VERA_COMPOSER
        aim 0
        ldx #TILE_BANK
@tiles: stx copy_bank
        lda #>SCRATCH + BANK_PAGES - 1
        jsr copy_whole_bank
        point @read+1, SCRATCH
        ldx #BANK_PAGES
@read:  lda $FFFF,y
        sta VERA_DATA
        iny
        bne @read
        inc @read+2
        dex
        bne @read
        ldx copy_bank
        inx
        cpx #BOOK_BANK
        bne @tiles

        jsr clear_table
        ; The last of the five is short, so it is aligned with the end and overlaps the one before.
        ldx #4
:       stx index
        txa
        clc
        adc #MAIN_BANK
        sta copy_bank
        lda last_pages,x
        jsr copy_whole_bank
        ldx index
        dex
        bpl :-

        jsr start_screen
        lda #1                  ; the KERNAL's pointer, on 80 by 60 cells
        ldx #80
        ldy #60
        jsr MOUSE_CONFIG
        sei
        jsr keep_kernal_state
        lda KERNAL_IRQ
        sta kernal_interrupt
        lda KERNAL_IRQ+1
        sta kernal_interrupt+1
        point KERNAL_IRQ, interrupt
        point KERNAL_NMI, x16_quit
        jmp begin

index:      .byte 0
last_pages: .byte $24, $44, $64, $84, >IO - 1

; Copies the bank in `copy_bank` to low memory, so that its last page is page A.
copy_whole_bank:
        sta copy_to+1
        point copy_from, WINDOW + $1F00
        ldy #0
        sty copy_to
        ldx #BANK_PAGES
        jmp copy

; Once is enough: what is true of a position stays so, and searches by the clock need not repeat.
clear_table:
        lda #0
        tax
:       sta SCRATCH,x
        inx
        bne :-
        lda #TABLE_BANK
        sta copy_bank
@bank:  point copy_to, WINDOW + $1F00
@page:  point copy_from, SCRATCH
        ldy #0
        ldx #1
        jsr copy
        lda copy_to+1
        cmp #>WINDOW
        bcs @page
        inc copy_bank
        lda copy_bank
        cmp #BANKS
        bne @bank
        rts

; Copies part Y into the window of the cold parts, with whatever follows it.
LAST = ferric_window_end - ferric_window - 1
fetch:  tya
        asl a
        tax
        lda ferric_part_starts,x
        sta copy_from
        lda ferric_part_starts+1,x
        pha
        and #$0F
        adc #>WINDOW + >LAST
        sta copy_from+1
        pla
        jsr high_half
        adc #FAR_BANK
        sta copy_bank
        point copy_to, ferric_window + (LAST & $FF00)
        ldy #<(LAST + 1)
        ldx #>LAST + 1
        jmp copy

; Arguments: where to; the page.
read_book:
        lda ferric_args+2
        and #$0F
        sec
        rol a
        ora #>WINDOW
        sta copy_from+1
        lda ferric_args+2
        jsr high_half
        adc #BOOK_BANK
        sta copy_bank
        lda ferric_args
        sta copy_to
        ldx ferric_args+1
        inx
        stx copy_to+1
        ldy #0
        sty copy_from
        ldx #2
        jmp copy

high_half:
        .repeat 4
        lsr a
        .endrepeat
        clc
        rts

; The packer puts low memory's first page here.
first_page: .res 256
