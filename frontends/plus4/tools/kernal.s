; A stand-in for the Plus/4's KERNAL, for tests: files on the serial bus, and plain printing.
; It keeps its variables where Commodore's manual has them, and reads names through the same routine in
; RAM, so a program that overwrites those fails here too.

PORT      = $01
DATA_LOW  = $01
CLK_LOW   = $02
ATN_LOW   = $04

status    = $90
is_held   = $94                 ; a byte waits in `held`, since the last must be sent as such
held      = $95
files     = $97
input     = $98
output    = $99
loaded    = $9D
is_last   = $A6
bits      = $A8
length    = $AB
number    = $AC
channel   = $AD
device    = $AE
name      = $AF
cursor    = $C8
VECTOR    = $0318               ; the first of those that the jump table goes through
NUMBERS   = $0509
DEVICES   = $0513
CHANNELS  = $051D
READ_NAME = $07D9
SCREEN    = $0C00
ORDER     = $0FF0

.macro pull lines
        lda PORT
        ora #lines
        sta PORT
.endmacro

.macro free lines
        lda PORT
        and #<~(lines)
        sta PORT
.endmacro

.code
reset:  sta $FF3E               ; VICE 3.7 crashes unless a bank is chosen first
        sta $FDD0
        sei
        cld
        ldx #$FF
        txs
        lda #$0F
        sta $00
        lda #$08
        sta PORT
        lda #0
        sta $FF0A
        sta ORDER
        ldx #status
:       sta $00,x
        inx
        bne :-
        lda #$08 | NTSC * $40
        sta $FF07
        ldx #vectors_end - vectors - 1
:       lda vectors,x
        sta VECTOR,x
        lda read_name,x
        sta READ_NAME,x
        dex
        bpl :-
        lda #>SCREEN
        sta cursor+1
:       ldx ORDER
        beq :-
        dex
        beq @run
        lda #'*'
        sta $0200
        lda #1
        ldx #0
        ldy #2
        jsr setnam
        ldx #8
        jsr setlfs
        jsr load
@run:   jsr $100D               ; where both of Ferric's files start
:       jmp :-

read_name:
        sta $FF3F
        lda (name),y
        sta $FF3E
        rts
        .res 14 - (* - read_name)
vectors: .addr open, close, chkin, chkout, clrchn, chrin, chrout
vectors_end:

setnam: sta length
        stx name
        sty name+1
        rts
setlfs: sta number
        stx device
        sty channel
setmsg: rts
readst: lda status
        rts
note:   ora status
        sta status
        rts

clall:  lda #0
        sta files
clrchn: lda output
        beq :+
        jsr unlisten
:       lda input
        beq :+
        jsr untalk
:       lda #0
        sta input
        sta output
        rts

open:   ldx files
        inc files
        lda number
        sta NUMBERS,x
        lda device
        sta DEVICES,x
        lda channel
        sta CHANNELS,x
send_name:
        clc
        lda length
        beq @done
        jsr clear_and_listen
        lda channel
        ora #$F0
        jsr second
        bit status
        bmi absent
        ldy #0
:       jsr READ_NAME
        jsr ciout
        iny
        cpy length
        bne :-
        jsr unlisten
        clc
@done:  rts
absent: sec
        rts

; Recalls file A, and leaves its place in X. The carry says that it is not open.
find:   ldx files
:       dex
        bmi absent
        cmp NUMBERS,x
        bne :-
        lda DEVICES,x
        sta device
        lda CHANNELS,x
        sta channel
        clc
        rts

close:  jsr find
        bcs absent
        dec files
        ldy files
        .repeat 3, table
        lda NUMBERS + 10 * table,y
        sta NUMBERS + 10 * table,x
        .endrepeat
close_channel:
        jsr listen
        lda channel
        ora #$E0
        jsr second
        jsr unlisten
        clc
        rts

chkin:  txa
        jsr find
        bcs absent
begin_input:
        lda #0
        sta status
        lda device
        sta input
        jsr talk
        lda channel
        ora #$60
        jsr tksa
        lda status
        asl a
        rts

chkout: txa
        jsr find
        bcs absent
        jsr clear_and_listen
        lda channel
        ora #$60
        jsr second
        lda device
        sta output
        lda status
        asl a
        rts

chrin:  lda status
        beq :+
        lda #13
        rts
:       jmp acptr

chrout: ldx output
        bne ciout
        and #$3F
        ldx #0
        sta (cursor,x)
        inc cursor
        rts

load:   lda #0
        sta channel
        jsr send_name
        bcs @done
        jsr begin_input
        jsr acptr
        sta loaded
        lda status
        cmp #1
        bcs @done
        jsr acptr
        sta loaded+1
@byte:  jsr acptr
        ldy #0
        sta (loaded),y
        inc loaded
        bne :+
        inc loaded+1
:       lda status
        beq @byte
        jsr clrchn
        jmp close_channel
@done:  rts

ciout:  bit is_held
        bpl :+
        pha
        jsr send
        pla
:       sta held
        sec
        ror is_held
        clc
        rts

clear_and_listen:
        lda #0
        sta status
listen: lda device
        ora #$20
        bne attention
talk:   ora #$40
attention:
        pha
        bit is_held
        bpl :+
        dec is_last
        jsr send
        inc is_last
        lda #0
        sta is_held
:       pull ATN_LOW | CLK_LOW
        free DATA_LOW
        ldx #0
        jsr wait
        jsr wait
        pla
        sta held
        jmp send

second: sta held
        jsr send
        free ATN_LOW
        rts

tksa:   sta held
        jsr send
        bit status
        bmi release
        pull DATA_LOW
        free ATN_LOW | CLK_LOW
:       bit PORT
        bvs :-
        rts

untalk: lda #$5F
        .byte $2C               ; BIT, which steps over the next instruction
unlisten:
        lda #$3F
        jsr attention
release:
        free ATN_LOW
        ldx #24
        jsr wait
        free CLK_LOW | DATA_LOW
        rts

; Five cycles for each of X.
wait:   dex
        bne wait
        rts

; Sends `held`. A line that is high reads as one: DATA in bit 7, and CLK in bit 6.
send:   free DATA_LOW
        bit PORT
        bmi @nobody
        free CLK_LOW
:       bit PORT
        bpl :-
        bit is_last
        bpl @bits
:       bit PORT                ; the listener takes a long pause for the end, and says so
        bmi :-
:       bit PORT
        bpl :-
@bits:  pull CLK_LOW
        lda #8
        sta bits
@bit:   lsr held
        bcs :+
        pull DATA_LOW
:       ldx #8
        jsr wait
        free CLK_LOW
        ldx #8
        jsr wait
        pull CLK_LOW
        free DATA_LOW
        dec bits
        bne @bit
:       bit PORT
        bpl @done
        dex
        bne :-
        lda #$03
        .byte $2C
@nobody:
        lda #$80
        jmp note
@done:  rts

acptr:  free CLK_LOW
:       bit PORT
        bvc :-
        ldy #2
@ready: free DATA_LOW
        ldx #48
:       bit PORT
        bvc @bits
        dex
        bne :-
        dey
        beq @silent
        pull DATA_LOW           ; the pause says that this byte is the last
        ldx #24
        jsr wait
        lda #$40
        jsr note
        bne @ready
@silent:
        lda #$02
        jmp note
@bits:  ldx #8
:       lda PORT
        asl a
        bpl :-
        ror bits
:       bit PORT
        bvs :-
        dex
        bne :--
        pull DATA_LOW
        bit status
        bvc :+
        ldx #24
        jsr wait
        free DATA_LOW
:       lda bits
        clc
        rts

ignore: rti

.segment "JUMPS"
jumps:
.macro entry address, routine
        .res address - $FF90 - (* - jumps)
        jmp routine
.endmacro
        entry $FF90, setmsg
        entry $FF96, tksa
        entry $FFA5, acptr
        entry $FFAB, untalk
        entry $FFB4, talk
        entry $FFB7, readst
        entry $FFBA, setlfs
        entry $FFBD, setnam
        .repeat 7, at
        jmp (VECTOR + 2 * at)
        .endrepeat
        entry $FFD5, load
        entry $FFE7, clall

.segment "VECTORS"
        .addr reset, ignore
