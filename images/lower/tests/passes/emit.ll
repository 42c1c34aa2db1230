; Two arms share their ending, and the last call is a jump.
declare void @left()
declare void @right()
declare void @draw()
declare void @wait()
define void @ferric_main(i1 %on) {
start:
  br i1 %on, label %yes, label %no
yes:
  call void @left()
  call void @draw()
  call void @wait()
  ret void
no:
  call void @right()
  call void @draw()
  call void @wait()
  ret void
}
;;; ferric_main after frames
; fn ferric_main(A)
; b0: weight 1
;   tax
;   if zero then b1 else b2
; b1: weight 1
;   jsr right
;   jsr draw
;   jsr wait
;   return
; b2: weight 1
;   jsr left
;   jsr draw
;   jsr wait
;   return
;;; ferric_main after emit
; f0_ferric_main:
; 	tax
; 	bne @b2
; 	jsr right
; @b5:
; 	jsr draw
; 	jmp wait
; @b2:
; 	jsr left
; 	jmp @b5
