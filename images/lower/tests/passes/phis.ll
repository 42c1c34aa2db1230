; One of two elements of an array is reached by one of two indexes.
@table = internal global [200 x i8] zeroinitializer
define void @ferric_main(i16 %i, i1 %far) {
start:
  %element = getelementptr i8, ptr @table, i16 %i
  br i1 %far, label %first, label %join
first:
  br label %join
join:
  %chosen = phi ptr [ %element, %start ], [ @table, %first ]
  store i8 1, ptr %chosen
  ret void
}
;;; ferric_main after prune
; fn ferric_main(v0: i16, v1: i1)
; b0:
;   v2: i16 = add @table, v0
;   if v1 then b1 else b2
; b1:
;   jump b2
; b2:
;   v3: i16 = phi b0 v2, b1 @table
;   store i8 1, v3
;   return
;;; ferric_main after phis
; fn ferric_main(v0: i16, v1: i1)
; b0:
;   v2: i16 = add @table, v0
;   if v1 then b1 else b2
; b1:
;   jump b2
; b2:
;   v5: i16 = phi b0 v0, b1 0
;   v3: i16 = add @table, v5
;   store i8 1, v3
;   return
