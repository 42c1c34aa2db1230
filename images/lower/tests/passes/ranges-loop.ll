; A loop's test bounds its counter.
@table = internal global [200 x i8] zeroinitializer
define void @ferric_main() {
start:
  br label %loop
loop:
  %i = phi i16 [ 0, %start ], [ %next, %loop ]
  %element = getelementptr nuw i8, ptr @table, i16 %i
  store i8 0, ptr %element
  %next = add i16 %i, 1
  %more = icmp ult i16 %next, 200
  br i1 %more, label %loop, label %end
end:
  ret void
}
;;; ferric_main after edges
; fn ferric_main()
; b0:
;   jump b1
; b1:
;   v0: i16 = phi b0 0, b3 v3
;   v1: i16 = add no_wrap @table, v0
;   store i8 0, v1
;   v3: i16 = add v0, 1
;   v4: i1 = below v3, 200
;   if v4 then b3 else b2
; b3:
;   jump b1
; b2:
;   return
;;; ferric_main after ranges
; fn ferric_main()
; b0:
;   jump b1
; b1:
;   v0: i16 in 0..=199 = phi b0 0, b3 v3
;   v1: i16 = add no_wrap @table, v0
;   store i8 0, v1
;   v3: i16 in 1..=200 = add v0, 1
;   v4: i1 = below v3, 200
;   if v4 then b3 else b2
; b3:
;   jump b1
; b2:
;   return
