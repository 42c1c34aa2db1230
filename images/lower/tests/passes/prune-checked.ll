; checked: the bounds check stays, and only the way to `unreachable` goes.
declare void @"core::panicking::panic"() noreturn
define void @ferric_main(i1 %possible, i1 %fits) {
start:
  br i1 %possible, label %check, label %never
never:
  unreachable
check:
  br i1 %fits, label %good, label %bad
bad:
  call void @"core::panicking::panic"()
  unreachable
good:
  ret void
}
;;; ferric_main after parse
; fn ferric_main(v0: i1, v1: i1)
; b0:
;   if v0 then b2 else b1
; b2:
;   if v1 then b4 else b3
; b4:
;   return
; b3:
;   panic
; b1:
;   unreachable
;;; ferric_main after prune
; fn ferric_main(v0: i1, v1: i1)
; b0:
;   fact v0 is true
;   jump b2
; b2:
;   if v1 then b4 else b3
; b4:
;   return
; b3:
;   panic
