; Once the copy of a phi has gone, its block is skipped.
@table = internal global [200 x i8] zeroinitializer
define void @ferric_main(i8 %a, i1 %on) {
start:
  br i1 %on, label %arm, label %join
arm:
  %more = add i8 %a, 3
  br label %join
join:
  %either = phi i8 [ %more, %arm ], [ %a, %start ]
  store volatile i8 %either, ptr @table
  ret void
}
;;; ferric_main after coalesce
; fn ferric_main(v4, v1)
; b0:
;   if v1 == #0 then b1 else b2
; b1:
;   jump b3
; b2:
;   v4 = add v4, #3
;   jump b3
; b3:
;   volatile *@table = v4
;   return
;;; ferric_main after flow
; fn ferric_main(v4, v1)
; b0:
;   if v1 == #0 then b2 else b1
; b1:
;   v4 = add v4, #3
;   jump b2
; b2:
;   volatile *@table = v4
;   return
