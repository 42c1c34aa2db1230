; The index arrives in an index register, and is stepped there.
@table = internal global [200 x i8] zeroinitializer
define i8 @ferric_main(i8 %i, i8 %a) {
  %next = add i8 %i, 1
  %index = zext i8 %next to i16
  %element = getelementptr nuw i8, ptr @table, i16 %index
  %byte = load i8, ptr %element
  %sum = add i8 %byte, %a
  ret i8 %sum
}
;;; ferric_main after fold
; fn ferric_main(v2, v1)
; b0:
;   v2 = add v2, #1
;   v6 = add @table[v2 <= 255], v1
;   return A: v6
;;; ferric_main after select
; fn ferric_main(A, X)
; b0: weight 1
;   inx
;   clc
;   adc @table,x
;   return
