; Saves and the book. Each slot has a track to itself, and a page of the book is two sectors.

.include "oric.inc"
.importzp ferric_args
.export oric_transfer, oric_read_book

sector_zero_page = ferric_args
task = ferric_args+7
slot = ferric_args+8

SAVE_SECTORS = 5                ; ferric_game::SAVE_BYTES

; The values of ferric_game::Disk.
MISSING      = 3
IS_PROTECTED = 4
FAILED       = 6

.segment "STARTUP"
.include "sector.inc"

; Arguments: the buffer; 0 to read, 1 to write or 2 to peek; the slot.
oric_transfer:
        sei
        lda ferric_args+2
        sta task
        ldx ferric_args+3
        stx slot
        beq @check              ; The game reads slot 0 first. Only then may the disk be another.
        lsr a
        bcc @known
@check: lda buffer+1            ; The label is read into the buffer's spare page.
        pha
        clc
        adc #SAVE_SECTORS
        sta buffer+1
        lda #0
        ldx #1
        jsr read_at
        bne @judge
        dec buffer+1
        ldy #LABEL_OFFSET + label_end - label - 1
:       lda (buffer),y
        eor label - LABEL_OFFSET,y
        bne @judge
        dey
        cpy #LABEL_OFFSET - 1
        bne :-
@judge: tax
        pla
        sta buffer+1
        lda #MISSING
        cpx #0
        bne @leave
@known: ldx slot
        inx
        .assert SAVE_TRACK = 1, error, "one step does not reach the slot's track"
        stx track
        ldx #1
        stx sector
        ldx task
        lda commands,x
        sta command
:       jsr move_sector
        bne @fault
        lda task
        and #2
        bne @done
        lda sector
        cmp #SAVE_SECTORS + 1
        bne :-
@done:  lda #0
        beq @leave
@fault: and #PROTECTED
        beq :+
        lda #IS_PROTECTED
        bne @leave
:       lda #FAILED
@leave: cli
        rts

; Arguments: the buffer; the page. Gives 0 if it was read.
oric_read_book:
        sei
        lda ferric_args+2
        and #7
        sec
        rol a
        tax
        lda ferric_args+2
        lsr a
        lsr a
        lsr a
        clc
        adc #BOOK_TRACK
        jsr read_at
        bne :+
        jsr move_sector
:       cli
        rts

; Reads sector X of track A.
read_at:
        sta track
        stx sector
        lda #READ
        sta command
        jmp move_sector

commands: .byte READ, WRITE, READ
label:    .byte "FERRIC SAVES 1"
label_end:
