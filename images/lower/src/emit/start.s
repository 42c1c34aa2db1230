
; Zeroes `length` bytes from `start`.
.macro clear start, length
.if length > 0
	lda #<start
	ldx #>start
	sta ferric_args
	stx ferric_args+1
	ldx #>length
	ldy #<length
	jsr ferric_clear
.endif
.endmacro

.segment "CODE"
ferric_start:
	clear zp, zp_length
	clear bss, bss_length
	clear pages, pages_length
.ifdef gate_state
	clear gate_state, 2
.endif
	jmp ENTRY_POINT

; Zeroes X pages and Y bytes from the address in ferric_args, last byte first.
ferric_clear:
	txa
	clc
	adc ferric_args+1
	sta ferric_args+1
	lda #0
@test:	cpy #0
	bne @byte
	dec ferric_args+1
	dex
	cpx #$ff
	beq @done
@byte:	dey
	sta (ferric_args),y
	jmp @test
@done:	rts
