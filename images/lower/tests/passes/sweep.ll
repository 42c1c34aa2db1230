; The comparison as a value is not needed, since the branch makes its own.
define i8 @ferric_main(i8 %a) {
start:
  %small = icmp ult i8 %a, 9
  br i1 %small, label %yes, label %no
yes:
  ret i8 %a
no:
  ret i8 9
}
;;; ferric_main after split
; fn ferric_main(v0)
; b0:
;   v1 = sub v0, #9
;   v2 = shl.c #0
;   v3 = xor v2, #1
;   v4 = sub v0, #9
;   if carry then b2 else b1
; b2:
;   return A: #9
; b1:
;   return A: v0
;;; ferric_main after sweep
; fn ferric_main(v0)
; b0:
;   _ = sub v0, #9
;   if carry then b1 else b2
; b1:
;   return A: #9
; b2:
;   return A: v0
