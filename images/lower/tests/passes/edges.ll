; The edge to a phi gets a block, in which `split` can put its copy.
define i8 @ferric_main(i1 %on) {
start:
  br i1 %on, label %arm, label %join
arm:
  br label %join
join:
  %result = phi i8 [ 1, %arm ], [ 2, %start ]
  ret i8 %result
}
;;; ferric_main after conditions
; fn ferric_main(v0: i1)
; b0:
;   if v0 then b1 else b2
; b1:
;   jump b2
; b2:
;   v1: i8 = phi b0 2, b1 1
;   return v1
;;; ferric_main after edges
; fn ferric_main(v0: i1)
; b0:
;   if v0 then b1 else b3
; b1:
;   jump b2
; b3:
;   jump b2
; b2:
;   v1: i8 = phi b3 2, b1 1
;   return v1
