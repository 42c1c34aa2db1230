; The load goes to the one arm that wants it.
@table = internal global [200 x i8] zeroinitializer
define i8 @ferric_main(i1 %on) {
start:
  %byte = load i8, ptr @table
  br i1 %on, label %yes, label %no
yes:
  ret i8 %byte
no:
  ret i8 0
}
;;; ferric_main after calls
; fn ferric_main(v0)
; b0:
;   v1 = @table
;   if v0 == #0 then b1 else b2
; b1:
;   return A: #0
; b2:
;   return A: v1
;;; ferric_main after defer
; fn ferric_main(v0)
; b0:
;   if v0 == #0 then b1 else b2
; b1:
;   return A: #0
; b2:
;   v1 = @table
;   return A: v1
