; Times 14 is 8 less 1, doubled. A division takes the narrowest routine that its operands fit.
define i16 @ferric_main(i16 %a, i8 %b) {
  %product = mul i16 %a, 14
  %small = zext i8 %b to i16
  %tenth = udiv i16 %small, 10
  %sum = add i16 %product, %tenth
  ret i16 %sum
}
;;; ferric_main after phis
; fn ferric_main(v0: i16, v1: i8)
; b0:
;   v2: i16 = mul v0, 14
;   v3: i16 = resize v1
;   v4: i16 = udiv v3, 10
;   v5: i16 = add v2, v4
;   return v5
;;; ferric_main after legalize
; fn ferric_main(v0: i16, v1: i8)
; b0:
;   v6: i16 = shl v0, 3
;   v7: i16 = sub v6, v0
;   v8: i16 = shl v7, 1
;   v2: i16 = resize v8
;   v3: i16 = resize v1
;   v9: i8 = resize v3
;   v10: i8 = call runtime::divide8(v9, 10, 0)
;   v11: i16 = resize v10
;   v4: i16 = resize v11
;   v5: i16 = add v2, v4
;   return v5
