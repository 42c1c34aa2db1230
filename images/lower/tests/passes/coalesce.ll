; The copies into the pair go: the parameters are the pair.
define i16 @ferric_main(ptr %p) {
  %word = load i16, ptr %p
  ret i16 %word
}
;;; ferric_main after pairs
; fn ferric_main(v0, v1)
; b0:
;   v4 = v0
;   v5 = v1
;   v2 = (v4, v5)[#0]
;   v3 = (v4, v5)[#1]
;   return A: v2, X: v3
;;; ferric_main after coalesce
; fn ferric_main(v4, v5)
; b0:
;   v2 = (v4, v5)[#0]
;   v3 = (v4, v5)[#1]
;   return A: v2, X: v3
