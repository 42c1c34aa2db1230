; The high byte of a small value is zero, so there the sum only takes the carry.
define i16 @ferric_main(i16 %a, i8 %b) {
  %wide = zext i8 %b to i16
  %sum = add i16 %a, %wide
  %scaled = shl i16 %sum, 1
  ret i16 %scaled
}
;;; ferric_main after profile
; fn ferric_main(v0: i16, v1: i8)
; b0:
;   v2: i16 = resize v1
;   v3: i16 = add v0, v2
;   v4: i16 = shl v3, 1
;   return v4
;;; ferric_main after split
; fn ferric_main(v0, v1, v2)
; b0:
;   v3 = add v0, v2
;   v4 = add.c v1, #0
;   v5 = shl v3
;   v6 = shl.c v4
;   return A: v5, X: v6
