; `assume` is believed. `!range` is believed only with `!noundef`.
@table = internal global [200 x i8] zeroinitializer
define i16 @ferric_main(i16 %a) {
start:
  %small = icmp ult i16 %a, 10
  call void @llvm.assume(i1 %small)
  br label %next
next:
  %sure = load i16, ptr @table, !range !1, !noundef !0
  %unsure = load i16, ptr @table, !range !1
  %sum = add i16 %a, %sure
  %total = add i16 %sum, %unsure
  ret i16 %total
}
!0 = !{}
!1 = !{i16 1, i16 7}
;;; ferric_main after ranges
; fn ferric_main(v0: i16)
; b0:
;   v1: i1 = below v0, 10
;   fact v1 is true
;   jump b1
; b1:
;   v2: i16 in 1..=6 = load @table
;   v3: i16 = load @table
;   v4: i16 in 1..=15 = add v0 in 0..=9, v2
;   v5: i16 = add v4, v3
;   return v5
