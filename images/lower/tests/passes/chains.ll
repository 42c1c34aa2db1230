; x - (a - b) is x - a + b, and needs no byte to wait in memory.
define i8 @ferric_main(i8 %x, i8 %a, i8 %b) {
  %difference = sub i8 %a, %b
  %result = sub i8 %x, %difference
  ret i8 %result
}
;;; ferric_main after legalize
; fn ferric_main(v0: i8, v1: i8, v2: i8)
; b0:
;   v3: i8 = sub v1, v2
;   v4: i8 = sub v0, v3
;   return v4
;;; ferric_main after chains
; fn ferric_main(v0: i8, v1: i8, v2: i8)
; b0:
;   v3: i8 = sub v1, v2
;   v5: i8 = sub v0, v1
;   v4: i8 = add v5, v2
;   return v4
