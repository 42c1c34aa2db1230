; The rehearsal goes round the loop nine times in ten.
define void @ferric_main() {
start:
  br label %loop
loop:
  %i = phi i8 [ 0, %start ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 10
  br i1 %more, label %loop, label %end
end:
  ret void
}
define void @ferric_rehearsal() {
  call void @ferric_main()
  ret void
}
;;; ferric_main after edges
; fn ferric_main()
; b0:
;   jump b1
; b1:
;   v0: i8 = phi b0 0, b3 v1
;   v1: i8 = add v0, 1
;   v2: i1 = below v1, 10
;   if v2 then b3 else b2
; b3:
;   jump b1
; b2:
;   return
;;; ferric_main after profile
; fn ferric_main()
; b0:
;   jump b1
; b1:
;   v0: i8 = phi b0 0, b3 v1
;   v1: i8 = add v0, 1
;   v2: i1 = below v1, 10
;   if v2 then b3 (86%) else b2
; b3:
;   jump b1
; b2:
;   return
