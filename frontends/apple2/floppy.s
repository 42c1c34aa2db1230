; A block driver for the Disk II, whose firmware can only boot.
;
; A sector is 343 bytes on the disk. They are encoded before, and decoded after, the loops that must
; keep pace with it. There is no wait for the motor: the game reads the directory before it writes.

.include "disk.inc"

.importzp ferric_args
.import request, request_unit, request_address, request_block, ferric_window, ferric_window_end
.export floppy_block

; The controller's switches, each with the slot times 16 added.
PHASE_OFF  = $C080
PHASE_ON   = $C081
MOTOR_OFF  = $C088
MOTOR_ON   = $C089
DRIVE_1    = $C08A
SHIFT      = $C08C
LOAD       = $C08D
READ_MODE  = $C08E
WRITE_MODE = $C08F

IO_ERROR   = $27
; Each try is one field going by, or 25 ms of noise. This allows for the motor's start.
TRIES      = 200
LOWEST_CODE = $96
PAIRS      = 86                 ; bytes that hold the low two bits of three data bytes each

data     = ferric_args          ; points at the sector's 256 bytes
cursor   = ferric_args + 2      ; points into the field
previous = ferric_args + 4
slot     = ferric_args + 5
track    = ferric_args + 7
sector   = ferric_args + 8
tries    = ferric_args + 9
phase    = ferric_args + 10
header   = ferric_args + 11     ; checksum, sector, track, volume

; A data field as it lies on the disk. It ends with a page, so no read of it takes an extra cycle.
; It lies at the start of the window, and storage.s uses the last two pages.
FIELD_BYTES = 3 + PAIRS + 256 + 1 + 4
last_page = ((ferric_window + FIELD_BYTES + 255) & $FF00) - 256
field  = last_page + 256 - FIELD_BYTES
pairs  = field + 3
sixes  = pairs + PAIRS          ; the high six bits of each byte, and the checksum
ending = sixes + 256 + 1
; What each code stands for. It is worked out for each sector, which saves a table.
values = last_page + 256
        .assert values + 256 - LOWEST_CODE + 512 <= ferric_window_end, lderror, "the window is too small"

.macro read_byte
:       lda SHIFT,x
        bpl :-
.endmacro

.segment "BANKED"
; Writes the field, a byte every 32 cycles, after five sync bytes of 40. The counts in the margin
; run from one store to the next. The carry is set if the disk is protected.
write_field:
        lda LOAD,x
        lda READ_MODE,x
        sec
        bmi @leave
        lda #$FF
        sta WRITE_MODE,x
        ora SHIFT,x             ;  4
        ldy #4                  ;  6
        bit slot                ;  9
@sync:  jsr twelve_cycles       ; 21
        jsr twelve_cycles       ; 33
        nop                     ; 35
        sta LOAD,x              ; 40
        ora SHIFT,x             ;  4
        dey                     ;  6
        bne @sync               ;  9, or 8
        php                     ; 11
        plp                     ; 15
        ldy #<field             ; 17, which is 8 more than in the loop
@first: lda last_page - 256,y   ; 13
        jsr twelve_cycles       ; 25
        nop                     ; 27
        sta LOAD,x              ; 32
        ora SHIFT,x             ;  4
        iny                     ;  6
        bne @first              ;  9, or 8
        beq :+                  ; 11
@last:  nop                     ; 11
:       lda last_page,y         ; 15
        jsr twelve_cycles       ; 27
        sta LOAD,x              ; 32
        ora SHIFT,x             ;  4
        iny                     ;  6
        bne @last               ;  9
        .assert >@sync = >*, lderror, "a page boundary would upset the timing"
        jsr twelve_cycles
        lda READ_MODE,x
        clc
@leave: lda SHIFT,x
twelve_cycles:
        rts

; Carries out `request`, and returns as a block driver does. The block's number is below 256.
floppy_block:
        lda request_address
        sta data
        lda request_address+1
        sta data+1
        lda request_unit
        and #$70
        sta slot
        tax
        lda READ_MODE,x
        lda MOTOR_ON,x
        bit request_unit
        bpl :+
        inx
:       lda DRIVE_1,x
        lda request_block
        lsr
        lsr
        lsr
        sta track
        lda request_block       ; blocks 0 to 7 start at sectors 0, 4, 8, 12, 1, 5, 9, 13
        and #7
        asl
        cmp #8
        rol
        and #15
        sta sector
        jsr transfer_sector
        bcs :+
        inc sector
        inc sector
        inc data+1
        jsr transfer_sector
:       ldx slot
        ldy MOTOR_OFF,x         ; it runs on for a second, so through the next block too
        rts

transfer_sector:
        lda #TRIES
        sta tries
        lda request
        cmp #READ_BLOCK
        beq @try
        jsr encode
@try:   ldx slot
        jsr read_header
        bcs @again
        lda header+2
        cmp track
        beq :+
        jsr seek
        bcs @again
:       lda header+1
        cmp sector
        bne @again
        lda request
        cmp #READ_BLOCK
        beq @read
        jsr write_field
        lda #WRITE_PROTECTED
        rts
@read:  jsr read_field
        bcc @done
@again: dec tries
        bne @try
        lda #IO_ERROR
        sec
@done:  rts

; Moves the head from the track in A to `track`, half a track at a time. It sets the carry.
seek:   asl
        sta phase
@step:  lda track
        asl
        cmp phase
        beq @done
        inc phase
        bcs :+
        dec phase
        dec phase
:       lda phase
        and #3
        asl
        ora slot
        tax
        lda PHASE_ON,x
        ldy #10                 ; 20 ms
:       dec previous
        bne :-
        dey
        bne :-
        lda PHASE_OFF,x
        jmp @step
@done:  rts

; Returns the byte after the next $D5 $AA, with the carry set if none comes soon.
find_prologue:
        lda #3
        sta previous
        ldy #0
:       lda SHIFT,x             ; an empty drive may give no bytes at all, rather than noise
        bmi @next
        iny
        bne :-
        beq failed
@next:  iny
        bne :+
        dec previous
        beq failed
:       read_byte
@first: cmp #$D5
        bne @next
        read_byte
        cmp #$AA
        bne @first
        read_byte
        clc
        rts

; Reads the next sector's header up to its end. The carry is set if it is unsound.
read_header:
        jsr find_prologue
        bcs failed
        cmp #$96
        bne failed
        ldy #3
@value: read_byte
        sec
        rol
        sta previous
        read_byte
        and previous
        sta header,y
        dey
        bpl @value
        read_byte
        lda header
        eor header+1
        eor header+2
        eor header+3
        bne failed
        read_byte
        clc
        rts
failed: sec
        rts

read_field:
        jsr find_prologue
        bcs failed
        cmp #$AD
        bne failed
        ldy #<pairs
@first: read_byte
        sta last_page - 256,y
        iny
        bne @first
@last:  read_byte
        sta last_page,y
        iny
        cpy #<ending
        bne @last

        ldx #63
:       ldy codes,x
        txa
        sta values - LOWEST_CODE,y
        dex
        bpl :-
        jsr rewind
@code:  lda (cursor),y
        tax
        lda values - LOWEST_CODE,x
        eor previous
        sta previous
        jsr store
        bcc @code
        lda previous
        bne failed
        tay
@third: ldx #0
@join:  lda sixes,y
        lsr pairs,x
        rol
        lsr pairs,x
        rol
        sta (data),y
        iny
        beq @done
        inx
        cpx #PAIRS
        bne @join
        beq @third
@done:  clc
        rts

encode: ldx #2
:       lda marks,x
        sta field,x
        lda marks+3,x
        sta ending,x
        dex
        bpl :-
        stx ending+3
        inx
        stx sixes+256
        ldy #2                  ; three rounds take 258 bytes, so the first two come twice
@third: ldx #PAIRS - 1
@split: dey
        lda (data),y
        lsr
        rol pairs,x
        lsr
        rol pairs,x
        sta sixes,y
        dex
        bpl @split
        tya
        bne @third

        jsr rewind
@code:  lda (cursor),y
        pha
        eor previous
        and #$3F
        tax
        pla
        sta previous
        lda codes,x
        jsr store
        bcc @code
        rts

; Points `cursor` and Y at the first of the field's 343 coded bytes.
rewind: lda #>pairs
        sta cursor+1
        ldy #<pairs
        lda #0
        sta cursor
        sta previous
        rts

; Stores A there and steps on. The carry is set after the last byte.
store:  sta (cursor),y
        iny
        bne :+
        inc cursor+1
:       cpy #<ending
        lda cursor+1
        sbc #>ending
        rts

marks:  .byte $D5, $AA, $AD, $DE, $AA, $EB

; A byte on the disk has its top bit set, two adjacent ones below that, and at most one pair of
; adjacent zeros. There are 64 such codes, and they stand for the values in order.
.macro judge byte
        zeros .set (((byte) | ((byte) >> 1)) & $3F) ^ $3F
        is_code .set ((byte) & ((byte) >> 1) & $3F) <> 0 .and (zeros & (zeros - 1)) = 0
.endmacro

codes:  .repeat 256 - LOWEST_CODE, index
        judge LOWEST_CODE + index
        .if is_code
        .byte LOWEST_CODE + index
        .endif
        .endrepeat
        .assert * - codes = 64, error, "there are 64 codes"
