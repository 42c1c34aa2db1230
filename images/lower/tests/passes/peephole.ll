; After a branch on the carry, neither arm needs `clc`.
define i8 @ferric_main(i8 %a) {
start:
  %small = icmp ult i8 %a, 9
  br i1 %small, label %yes, label %no
yes:
  %five = add i8 %a, 5
  ret i8 %five
no:
  %seven = add i8 %a, 7
  ret i8 %seven
}
;;; ferric_main after select
; fn ferric_main(A)
; b0: weight 1
;   cmp #9
;   if carry then b1 else b2
; b1: weight 1
;   clc
;   adc #7
;   return
; b2: weight 1
;   clc
;   adc #5
;   return
;;; ferric_main after peephole
; fn ferric_main(A)
; b0: weight 1
;   cmp #9
;   if carry then b1 else b2
; b1: weight 1
;   adc #6
;   return
; b2: weight 1
;   adc #5
;   return
