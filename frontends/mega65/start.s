; Start-up, copies to and from the memory above 64 KB, and leaving.
; The unpacker has cleared the memory map, shown the VIC-IV and chosen 40 MHz. Nothing interrupts.

.import ferric_start, ferric_window, ferric_window_end, ferric_part_starts
.import __BSS_RUN__, __FAR_RUN__, __FAR_SIZE__
.importzp ferric_args
.export ferric_panic, ferric_fetch, mega65_copy, mega65_quit

BANKS          = $01
VIC_BORDER     = $D020
VIC_BANKING    = $D030
VIC_MODE       = $D031
VIC_CHARACTERS = $D054
VIC_HOT        = $D05D
DMA_LIST_HIGH  = $D701
DMA_LIST_BANK  = $D702
DMA_LIST_MEGA  = $D704
DMA_START      = $D705
NMI_VECTOR     = $FFFA
RESET_VECTOR   = $FFFC

; What is added to the address of the art or a cold part, to store it. src/chips.rs knows it too.
STORE = $52000
.assert __FAR_RUN__ + __FAR_SIZE__ <= $D000, lderror, "the cold parts are loaded under the I/O chips"
.assert STORE + __BSS_RUN__ >= $56400, lderror, "the cold parts would lie on the pictures of squares"

; The arguments of mega65_copy.
far     = ferric_args
near    = ferric_args+4
count   = ferric_args+6
fetches = ferric_args+8

.segment "STARTUP"
        sei
        cld
        ldx #$FF
        txs
        lda #$35                ; RAM, and the I/O chips
        sta BANKS
        lda #<ignore_interrupt  ; RESTORE
        sta NMI_VECTOR
        lda #>ignore_interrupt
        sta NMI_VECTOR+1
        ldx #8
:       lda storing,x
        sta ferric_args,x
        dex
        bpl :-
        jsr mega65_copy
        jsr ferric_start

ferric_panic:
        lda #11
        sta VIC_BORDER
:       jmp :-

ignore_interrupt:
        rti

storing:
        .word .loword(STORE) + __BSS_RUN__, .hiword(STORE), __BSS_RUN__
        .word __FAR_RUN__ + __FAR_SIZE__ - __BSS_RUN__
        .byte 0

; Copies part X into the window, with whatever follows it. It leaves ferric_args alone.
ferric_fetch:
        txa
        asl a
        tax
        lda ferric_part_starts,x
        sta part_source
        lda ferric_part_starts+1,x
        adc #>STORE
        sta part_source+1
        lda #>part_job
        ldx #<part_job
        jmp run_job

part_job:    .byte $80, 0, $81, 0, $0B, 0, 0
             .word ferric_window_end - ferric_window
part_source: .faraddr STORE
             .word ferric_window
             .byte 0, 0, 0, 0

; Copies between an address of 28 bits and one of 16.
mega65_copy:
        lda count
        sta job_count
        lda count+1
        sta job_count+1
        ldx #job_target - job_source ; X leads to the far end's address, and Y to the near end's
        ldy #0
        lda fetches
        beq :+
        ldx #0
        ldy #job_target - job_source
:       lda near
        sta job_source,y
        lda near+1
        sta job_source+1,y
        lda #0
        sta job_source+2,y
        sta source_mega,y
        lda far
        sta job_source,x
        lda far+1
        sta job_source+1,x
        lda far+2
        and #$0F
        sta job_source+2,x
        lda far+3
        ldy #4
:       asl far+2
        rol a
        dey
        bne :-
        sta source_mega,x
        lda #>job
        ldx #<job
run_job:
        ldy #0
        sty DMA_LIST_BANK
        sty DMA_LIST_MEGA
        sta DMA_LIST_HIGH
        stx DMA_START
        rts

; An enhanced job. Its two megabytes lie as far apart as its two addresses.
job:         .byte $80
source_mega: .byte 0
             .byte $0B          ; the list has the F018B's layout
             .byte $81
target_mega: .byte 0
             .byte 0, 0         ; no more options; copy
job_count:   .word 0
job_source:  .faraddr 0
job_target:  .faraddr 0
             .byte 0, 0, 0
.assert target_mega - source_mega = job_target - job_source, error, "one index cannot reach both"

; Gives the ROM's reset the video mode and the speed that it expects.
mega65_quit:
        lda VIC_HOT
        ora #$80
        sta VIC_HOT
        lda #0
        sta VIC_CHARACTERS
        sta VIC_MODE
        sta VIC_BANKING
        lda #64
        sta $00
        lda #$37
        sta BANKS
        jmp (RESET_VECTOR)
