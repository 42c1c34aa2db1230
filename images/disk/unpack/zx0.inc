; The reader for the streams that src/pack.rs writes: ZX0, read backwards.
; It works wherever it is included, and uses eleven bytes of zero page: from zx0_zero_page, or else
; some that every ROM can spare.

.ifndef zx0_zero_page
zx0_zero_page = $58
.endif
source   = zx0_zero_page        ; one past the next byte to read
target   = source + 2           ; with Y, one past the next byte to write; its low byte stays zero
match    = source + 4           ; target + distance
distance = source + 6           ; of the last match, less one
bits     = source + 8           ; unread flag bits, then a one that marks their end
pages    = source + 9           ; the high byte of a length whose low byte is in X
saved_y  = source + 10

; The three words that the packer fills in. They end the unpacker, and the streams follow.
.macro unpack_parameters
streams_home:   .word 0
streams_length: .word 0
program_entry:  .word 0
streams:
.endmacro

; Prepares for move_streams. It reads the parameters, so it runs before they are overwritten.
.macro prepare_move
        lda #<streams
        sta match
        lda #>streams
        sta match+1
        clc
        lda streams_home
        sta target
        adc streams_length
        sta source
        lda streams_home+1
        sta target+1
        adc streams_length+1
        sta source+1
        ldx streams_length+1
.endmacro

; Moves the streams down to their home, below the first segment. It must run clear of them.
.macro move_streams
        .local page
        ldy #0
        inx
page:   lda (match),y
        sta (target),y
        iny
        bne page
        inc match+1
        inc target+1
        dex
        bne page
.endmacro

; Unpacks the segment whose stream ends at source, and leaves source at the stream's start.
.macro unpack_routine
.proc unpack
        jsr next_byte
        sta target+1
        jsr next_byte
        tay
        lda #$80
        sta bits
        asl
        sta target
        sta distance
        sta distance+1

literals:
        jsr length
        jsr count_pages
@byte:  tya
        bne :+
        dec target+1
:       dey
        jsr next_byte
        sta (target),y
        dex
        bne @byte
        dec pages
        bne @byte
        jsr next_bit
        bcs new_distance
        jsr length

copy:   jsr count_pages
        sec
        lda distance
        adc #0
        sta match
        lda distance+1
        adc target+1
        sta match+1
@byte:  tya
        bne :+
        dec target+1
        dec match+1
:       dey
        lda (match),y
        sta (target),y
        dex
        bne @byte
        dec pages
        bne @byte
        jsr next_bit
        bcc literals

new_distance:
        jsr length
        txa
        beq done                ; 256 ends the stream
        dex
        txa
        lsr
        sta distance+1
        jsr next_byte
        ror
        sta distance
        jsr length_from_carry   ; the distance's spare bit opens the length
        inx
        bne copy
        inc pages
        bne copy

; Reads an interlaced Elias gamma number into pages and X.
length: jsr next_bit
length_from_carry:
        ldx #0
        stx pages
        inx
        bcc done
:       jsr next_bit
        txa
        rol
        tax
        rol pages
        jsr next_bit
        bcs :-
done:   rts

; Turns pages into the number of rounds of a loop on X.
count_pages:
        txa
        beq :+
        inc pages
:       rts

next_bit:
        asl bits
        bne done
        jsr next_byte
        rol                     ; the old end mark becomes the new one
        sta bits
        rts

; Keeps X, Y and the carry.
next_byte:
        lda source
        bne :+
        dec source+1
:       dec source
        sty saved_y
        ldy #0
        lda (source),y
        ldy saved_y
        rts
.endproc
.endmacro
