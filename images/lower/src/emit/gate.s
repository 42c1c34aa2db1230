
; The way into a cold part, and back. A stub calls it, and is followed by a tenant and an address.
; Tenants are the parts, from 1, and OWNER. Registers and flags pass both ways.
OWNER = $80

.segment "ZEROPAGE": zeropage
gate_state:
gate_shown:	.res 1		; the tenant that is in the window
gate_needed:	.res 1		; the tenant of the innermost gate that is open, or 0
gate_target:	.res 2
gate_flags:	.res 1
gate_a:	.res 1
gate_x:	.res 1
gate_y:	.res 1
gate_stub:	.res 2
.assert <gate_target <> $ff, lderror, "an indirect jump cannot cross a page"

.segment "CODE"
ferric_gate:
	jsr @keep
	pla
	sta gate_stub
	pla
	sta gate_stub+1
	lda gate_needed
	pha
	ldy #3
	lda (gate_stub),y
	sta gate_target+1
	dey
	lda (gate_stub),y
	sta gate_target
	dey
	lda (gate_stub),y
	jsr @show
	jsr @call
	jsr @keep
	pla
@show:	sta gate_needed
	tax
	beq @back
	cpx gate_shown
	beq @back
	stx gate_shown
	dex
	cpx #OWNER-1
	beq @back
	jsr ferric_fetch
@back:	lda gate_flags
	pha
	lda gate_a
	ldx gate_x
	ldy gate_y
	plp
	rts
@call:	jmp (gate_target)
@keep:	sta gate_a
	stx gate_x
	sty gate_y
	php
	pla
	sta gate_flags
	rts
