; An array that only an index reaches moves to zero page. One that a pointer reaches stays.
@state = internal global [16 x i8] zeroinitializer
declare void @show(ptr)
define void @ferric_main(i8 %i) {
  %low = and i8 %i, 7
  %index = zext i8 %low to i16
  %near = getelementptr nuw i8, ptr @state, i16 %index
  store i8 1, ptr %near
  %far = getelementptr nuw i8, ptr %near, i16 8
  store i8 1, ptr %far
  call void @show(ptr getelementptr (i8, ptr @state, i16 8))
  ret void
}
;;; ferric_main after frames
; fn ferric_main(A)
; b0: weight 1
;   and #7
;   tax
;   lda #1
;   sta @state=zp+0,x
;   sta @state+8,x
;   ldy #<@state+8
;   sty @ferric_args
;   ldx #>@state+8
;   stx @ferric_args+1
;   jsr show
;   return
;;; ferric_main after emit
; f0_ferric_main:
; 	and #7
; 	tax
; 	lda #1
; 	sta zp+0,x
; 	sta s0_state+8,x
; 	ldy #<(s0_state+8)
; 	sty ferric_args
; 	ldx #>(s0_state+8)
; 	stx ferric_args+1
; 	jmp show
