; Nothing lives across the call, so the depth is not counted.
@count = internal global i8 0
define void @down(i8 %n) {
start:
  %leaf = icmp eq i8 %n, 0
  br i1 %leaf, label %end, label %more
more:
  call void @down(i8 0)
  store i8 1, ptr @count
  ret void
end:
  ret void
}
define void @ferric_main() {
  call void @down(i8 5)
  ret void
}
;;; down after fold
; fn down(v0)
; b0:
;   if v0 == #0 then b1 else b2
; b1:
;   return
; b2:
;   _ = call down(#0)
;   @count = #1
;   return
;;; down after recursion
; fn down(v0)
; b0:
;   if v0 == #0 then b1 else b2
; b1:
;   return
; b2:
;   v0 = #0
;   _ = call down(v0)
;   @count = #1
;   return
