; A bounds check goes, and its condition stays as a fact.
@table = internal global [200 x i8] zeroinitializer
declare void @"core::panicking::panic"() noreturn
define i8 @ferric_main(i16 %i) {
start:
  %fits = icmp ult i16 %i, 200
  br i1 %fits, label %good, label %bad
bad:
  call void @"core::panicking::panic"()
  unreachable
good:
  %element = getelementptr nuw i8, ptr @table, i16 %i
  %byte = load i8, ptr %element
  ret i8 %byte
}
;;; ferric_main after parse
; fn ferric_main(v0: i16)
; b0:
;   v1: i1 = below v0, 200
;   if v1 then b2 else b1
; b2:
;   v2: i16 = add no_wrap @table, v0
;   v3: i8 = load v2
;   return v3
; b1:
;   panic
;;; ferric_main after prune
; fn ferric_main(v0: i16)
; b0:
;   v1: i1 = below v0, 200
;   fact v1 is true
;   jump b2
; b2:
;   v2: i16 = add no_wrap @table, v0
;   v3: i8 = load v2
;   return v3
