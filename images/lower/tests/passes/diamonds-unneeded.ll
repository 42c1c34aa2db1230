; A select that nothing needs draws nothing into an arm: the load is wanted after the join.
@table = internal global [200 x i8] zeroinitializer
define i8 @ferric_main(i1 %on) {
  %byte = load i8, ptr @table
  %needed = select i1 %on, i8 1, i8 2
  %unneeded = select i1 %on, i8 %byte, i8 0
  %sum = add i8 %needed, %byte
  ret i8 %sum
}
;;; ferric_main after legalize
; fn ferric_main(v0: i1)
; b0:
;   v1: i8 = load @table
;   v2: i8 = select v0, 1, 2
;   v3: i8 = select v0, v1, 0
;   v4: i8 = add v2, v1
;   return v4
;;; ferric_main after diamonds
; fn ferric_main(v0: i1)
; b0:
;   v1: i8 = load @table
;   if v0 then b1 else b2
; b1:
;   jump b3
; b2:
;   jump b3
; b3:
;   v2: i8 = phi b1 1, b2 2
;   v3: i8 = select v0, v1, 0
;   v4: i8 = add v2, v1
;   return v4
