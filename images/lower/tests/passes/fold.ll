; A load, an addition and a store are one update.
@table = internal global [200 x i8] zeroinitializer
define void @ferric_main(i8 %i) {
  %index = zext i8 %i to i16
  %element = getelementptr nuw i8, ptr @table, i16 %index
  %old = load i8, ptr %element
  %new = add i8 %old, 1
  store i8 %new, ptr %element
  ret void
}
;;; ferric_main after flow
; fn ferric_main(v0)
; b0:
;   v4 = @table[v0 <= 255]
;   v4 = add v4, #1
;   @table[v0 <= 255] = v4
;   return
;;; ferric_main after fold
; fn ferric_main(v0)
; b0:
;   @table[v0 <= 255] = add @table[v0 <= 255], #1
;   return
