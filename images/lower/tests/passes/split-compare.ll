; A signed comparison borrows through the bytes, and ends in a test of the sign.
define i8 @ferric_main(i16 %a, i16 %b) {
start:
  %less = icmp slt i16 %a, %b
  br i1 %less, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}
;;; ferric_main after profile
; fn ferric_main(v0: i16, v1: i16)
; b0:
;   v2: i1 = less v0, v1
;   if v2 then b1 else b2
; b1:
;   return 1
; b2:
;   return 0
;;; ferric_main after split
; fn ferric_main(v0, v1, v2, v3)
; b0:
;   v4 = sub v0, v2
;   v5 = sub_signed.c v1, v3
;   v6 = shl v5
;   v7 = shl.c #0
;   v8 = sub v0, v2
;   v9 = sub_signed.c v1, v3
;   if negative v9 then b1 else b2
; b1:
;   return A: #1
; b2:
;   return A: #0
