; The assembly that stays in view: gateways into the driver's bank, and all that changes banks.

.include "x16.inc"
.import clear, put, frame, square, load_palette, tone, dos_transfer, read_book, fetch, tick
.importzp ferric_args
.export x16_clear, x16_put, x16_frame, x16_square, x16_palette, x16_tone, kit_transfer
.export x16_read_book, ferric_fetch, x16_exchange, x16_quit, ferric_panic
.export interrupt, copy, copy_bank, copy_from, copy_to, begin
.import ferric_start

.segment "DRIVER"
dispatch:
        lda routines+1,x
        pha
        lda routines,x
        pha
        rts
routines:

; Makes `name` call `routine`, which gets Y and gives A.
.macro gateway name, routine
        .local entry
        .segment "DRIVER"
entry:  .addr routine - 1
        .segment "RESIDENT"
name:   ldx #<(entry - routines)
        bpl gate
.endmacro

.segment "RESIDENT"
ferric_fetch:
        txa
        tay
        gateway fetch_part, fetch
        gateway x16_clear, clear
        gateway x16_put, put
        gateway x16_frame, frame
        gateway x16_square, square
        gateway x16_palette, load_palette
        gateway x16_tone, tone
        gateway x16_read_book, read_book
        gateway kit_transfer, dos_transfer
gate:   lda #DRIVER_BANK
        sta RAM_BANK
        jsr dispatch
back:   ldy #GAME_BANK
        sty RAM_BANK
        rts

; Arguments: the key's three bytes; the entry; whether it is written. Of the key's 24 bits, 13 choose
; the place. A larger table would leave too few to tell positions apart.
place = ferric_args
entry = ferric_args+3
x16_exchange:
        lda place+2
        and #7
        ora #TABLE_BANK
        sta RAM_BANK
        lda place
        and #$F8
        sta place
        lda place+1
        and #$1F
        ora #>WINDOW
        sta place+1
        ldy #7
        lda ferric_args+5
        bne @write
:       lda (place),y
        sta (entry),y
        dey
        bpl :-
        bmi back
@write: lda (entry),y
        sta (place),y
        dey
        bpl @write
        bmi back

; Copies X pages, last first, of which that has only Y bytes. The driver fills in the operands.
copy_bank = copy + 1
copy_from = byte + 2
copy_to   = byte + 5
copy:   lda #0
        sta RAM_BANK
byte:   dey
        lda $FFFF,y
        sta $FFFF,y
        tya
        bne byte
        dec copy_from+1
        dec copy_to+1
        dex
        bne byte
        lda #DRIVER_BANK
        sta RAM_BANK
        rts

; The KERNAL has pushed the registers.
interrupt:
        lda RAM_BANK
        pha
        lda #DRIVER_BANK
        sta RAM_BANK
        jsr tick
        pla
        sta RAM_BANK
        pla
        tay
        pla
        tax
        pla
        rti

begin:  jsr back
        cli
        jsr ferric_start
ferric_panic:
        jmp ferric_panic

x16_quit:
        sei
        jmp (RESET_VECTOR)
