; The caller's pointer lies where the callee wants it, so the copies go.
define i8 @second(ptr %p) {
  %next = getelementptr nuw i8, ptr %p, i16 1
  %byte = load i8, ptr %next
  ret i8 %byte
}
define i8 @ferric_main(ptr %p) {
  store i8 1, ptr %p
  %byte = call i8 @second(ptr %p)
  ret i8 %byte
}
;;; ferric_main after frames
; fn ferric_main(X, v6=zp+1)
; b0: weight 1
;   stx v5=zp+0
;   ldy #0
;   lda #1
;   sta (v5=zp+0),y
;   lda v6=zp+1
;   sta v4=zp+1
;   stx v3=zp+0
;   jsr second
;   return
;;; ferric_main after merge
; fn ferric_main(X, v6)
; b0: weight 1
;   stx v5
;   ldy #0
;   lda #1
;   sta (v5),y
;   jsr second
;   return
