; What is live across a call lies apart from the callee's variables, and the rest lies over them.
; A private static moves to zero page.
@count = internal global i8 0
declare void @draw()
define i8 @keep(i8 %a) {
  call void @draw()
  ret i8 %a
}
define i8 @ferric_main(i8 %a) {
  store i8 %a, ptr @count
  %next = add i8 %a, 3
  %kept = call i8 @keep(i8 %next)
  call void @draw()
  %sum = add i8 %kept, %next
  ret i8 %sum
}
;;; keep after frames
; fn keep(v0=zp+0)
; b0: weight 1
;   jsr draw
;   lda v0=zp+0
;   return
;;; ferric_main after frames
; fn ferric_main(A)
; b0: weight 1
;   sta @count=zp+2
;   clc
;   adc #3
;   sta v4=zp+0
;   sta v1=zp+1
;   jsr keep
;   sta v2=zp+0
;   jsr draw
;   lda v2=zp+0
;   clc
;   adc v1=zp+1
;   return
