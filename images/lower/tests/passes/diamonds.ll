; Two selects share one branch. A load moves to its arm, unless a store stands in the way.
@table = internal global [200 x i8] zeroinitializer
define i8 @ferric_main(i1 %on, i8 %a) {
  %early = load i8, ptr @table
  store i8 0, ptr @table
  %late = load i8, ptr @table
  %first = select i1 %on, i8 %early, i8 %a
  %second = select i1 %on, i8 %a, i8 %late
  %sum = add i8 %first, %second
  ret i8 %sum
}
;;; ferric_main after legalize
; fn ferric_main(v0: i1, v1: i8)
; b0:
;   v2: i8 = load @table
;   store i8 0, @table
;   v4: i8 = load @table
;   v5: i8 = select v0, v2, v1
;   v6: i8 = select v0, v1, v4
;   v7: i8 = add v5, v6
;   return v7
;;; ferric_main after diamonds
; fn ferric_main(v0: i1, v1: i8)
; b0:
;   v2: i8 = load @table
;   store i8 0, @table
;   if v0 then b1 else b2
; b1:
;   jump b3
; b2:
;   v4: i8 = load @table
;   jump b3
; b3:
;   v5: i8 = phi b1 v2, b2 v1
;   v6: i8 = phi b1 v1, b2 v4
;   v7: i8 = add v5, v6
;   return v7
