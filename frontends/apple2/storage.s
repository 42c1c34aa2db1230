; Saving and loading, through the boot drive's own ProDOS block driver or else floppy.s.
;
; A driver needs the ROM in view, a buffer in main memory, part of zero page and its screen holes
; in the text page. The game has the last two, so they are put aside for the call.

.include "apple2.inc"
.include "disk.inc"

.importzp ferric_args
.import floppy_block, ferric_window_end, __BSS_RUN__, __BSS_SIZE__
.export request, request_unit, request_address, request_block, boot_driver, firmware_holes

; As in ferric_game::Disk.
DONE        = 0
MISSING     = 3
PROTECTED   = 4
FAILED      = 6
UNSUPPORTED = 7

directory = ferric_window_end - 512
        .assert __BSS_RUN__ + __BSS_SIZE__ <= $C000, lderror, "the ROM would hide the buffers"
; What a driver may change.
DRIVER_ZERO_PAGE = $3A
DRIVER_ZERO_PAGE_BYTES = $16

hole = ferric_args
; 64 bytes that machine.toml keeps the stack out of.
firmware_holes = $0100

        gateway apple_transfer, transfer
        gateway apple_read_book, read_book

.segment "RESIDENT"
call_driver:
        bit SHOW_ROM
        jsr $0000
driver = * - 2
        bit SHOW_BANK1
        bit SHOW_BANK1
        rts

.segment "BANKED"
; Readies a transfer to or from the end of the window. Z is set if there is no drive.
prepare:
        lda #<directory
        sta request_address
        lda #>directory
        sta request_address+1
        lda boot_driver
        sta driver
        lda boot_driver+1
        sta driver+1
        rts

; page, and the window. Gives 0 if the page is then at its end. Another disk's bytes do no harm.
read_book:
        jsr prepare
        beq unsupported
        lda ferric_args
        clc
        adc #BOOK_BLOCK
        sta request_block
        lda #READ_BLOCK
        jsr run_driver
        lda #0
        rol
        rts

unsupported:
        lda #UNSUPPORTED
        rts

; 0 to read, 1 to write or 2 to peek; slot; buffer; and the window, which is scratch here and in floppy.s
transfer:
        jsr prepare
        beq unsupported
        ldx #3
:       lda ferric_args,x
        sta arguments,x
        dex
        bpl :-
        lda task                ; a peek at slot 0 comes first, and vouches for the others
        cmp #2
        bne :+
        lda slot
        bne @known
:
        lda #DIRECTORY_BLOCK    ; write only where this very disk keeps FERRIC.SAVES
        sta request_block
        lda #READ_BLOCK
        jsr run_driver
        bcs @missing
        ldx #SAVES_ENTRY_BYTES - 1
:       lda directory + SAVES_ENTRY,x
        cmp saves_entry,x
        bne @missing
        dex
        bpl :-
        lda directory + SAVES_ENTRY + SAVES_ENTRY_BYTES
        sta file_blocks         ; a disk of 0.1.0 has only two slots

@known: ldx slot
        lda slot_ends,x
        cmp file_blocks
        bcs unsupported
        cpx #2
        bcc :+
        adc #MORE_BLOCK - SAVES_INDEX - 2 * SLOT_BLOCKS - 2
:       adc #SAVES_INDEX - SLOT_BLOCKS
        sta request_block
        ldx task
        lda task_blocks,x
        sta blocks_left
        lda buffer
        sta request_address
        lda buffer+1
        sta request_address+1
@block: inc request_block
        lda task
        lsr
        bcc @read
        lda #READ_BLOCK + 1
        jsr run_driver
        bcc @next
        cmp #WRITE_PROTECTED
        bne @failed
        lda #PROTECTED
        rts
@read:  lda #READ_BLOCK
        jsr run_driver
        bcs @failed
@next:  inc request_address+1
        inc request_address+1
        dec blocks_left
        bne @block
        lda #DONE
        rts
@failed:
        lda #FAILED
        rts
@missing:
        lda #MISSING
        rts

; Runs command A on `request_block`. On an error the carry is set and A holds the driver's code.
run_driver:
        sta request
        lda boot_driver
        bne :+
        jmp floppy_block
:       jsr swap_text_holes
        ldx #DRIVER_ZERO_PAGE_BYTES - 1
:       lda DRIVER_ZERO_PAGE,x
        sta game_zero_page,x
        dex
        bpl :-
        ldx #5
:       lda request,x
        sta driver_command,x
        dex
        bpl :-
        jsr call_driver
        sei
        cld
        php
        pha
        ldx #DRIVER_ZERO_PAGE_BYTES - 1
:       lda game_zero_page,x
        sta DRIVER_ZERO_PAGE,x
        dex
        bpl :-
        jsr swap_text_holes
        pla
        plp
        rts

swap_text_holes:
        lda #>TEXT_PAGE
        sta hole+1
        lda #HOLE
        sta hole
        ldx #0
@hole:  ldy #0
:       lda firmware_holes,x
        pha
        lda (hole),y
        sta firmware_holes,x
        pla
        sta (hole),y
        inx
        iny
        cpy #8
        bne :-
        lda hole
        eor #$80
        sta hole
        bmi :+
        inc hole+1
:       cpx #64
        bne @hole
        rts

; How many of the file's data blocks reach to the end of each slot, and how many each task takes.
slot_ends:
        .repeat 8, index
        .byte (index + 1) * SLOT_BLOCKS
        .endrepeat
task_blocks:
        .byte SLOT_BLOCKS, SLOT_BLOCKS, 1

saves_entry:
        .byte $20 | 12, "FERRIC.SAVES", 0, 0, 0, $06
        .word SAVES_INDEX
SAVES_ENTRY_BYTES = * - saves_entry

request:         .byte 0
request_unit:    .byte 0
request_address: .word 0
request_block:   .word 0

; The slot's page, or zero if it holds no disk card, after that page's last byte: zero on a Disk II.
boot_driver:    .word 0
arguments:
task:           .byte 0
slot:           .byte 0
buffer:         .word 0
blocks_left:    .byte 0
file_blocks:    .byte 0
game_zero_page: .res DRIVER_ZERO_PAGE_BYTES
