; A branch on `a & !b` is two branches, and the phi gains an input.
define i8 @ferric_main(i1 %a, i1 %b) {
start:
  %not = xor i1 %b, true
  %both = and i1 %a, %not
  br i1 %both, label %arm, label %join
arm:
  br label %join
join:
  %result = phi i8 [ 1, %arm ], [ 2, %start ]
  ret i8 %result
}
;;; ferric_main after diamonds
; fn ferric_main(v0: i1, v1: i1)
; b0:
;   v2: i1 = xor v1, 1
;   v3: i1 = and v0, v2
;   if v3 then b1 else b2
; b1:
;   jump b2
; b2:
;   v4: i8 = phi b0 2, b1 1
;   return v4
;;; ferric_main after conditions
; fn ferric_main(v0: i1, v1: i1)
; b0:
;   v2: i1 = xor v1, 1
;   v3: i1 = and v0, v2
;   if v0 then b3 else b2
; b3:
;   if v1 then b2 else b1
; b1:
;   jump b2
; b2:
;   v4: i8 = phi b0 2, b1 1, b3 2
;   return v4
