; One path knows the flag, and the other branches on its comparison.
define i8 @ferric_main(i1 %on, i8 %a) {
start:
  br i1 %on, label %ask, label %join
ask:
  %small = icmp ult i8 %a, 9
  br label %join
join:
  %flag = phi i1 [ false, %start ], [ %small, %ask ]
  br i1 %flag, label %yes, label %no
yes:
  ret i8 %a
no:
  ret i8 0
}
;;; ferric_main after inline
; fn ferric_main(v0: i1, v1: i8)
; b0:
;   if v0 then b1 else b5
; b1:
;   v2: i1 = below v1, 9
;   jump b2
; b5:
;   jump b2
; b2:
;   v3: i1 = phi b5 0, b1 v2
;   if v3 then b3 else b4
; b3:
;   return v1
; b4:
;   return 0
;;; ferric_main after thread
; fn ferric_main(v0: i1, v1: i8)
; b0:
;   if v0 then b1 else b5
; b1:
;   v2: i1 = below v1, 9
;   if v2 then b3 else b6
; b3:
;   return v1
; b6:
;   jump b4
; b5:
;   jump b4
; b4:
;   return 0
