; A check on a byte holds for that byte widened, on its way into a phi.
define i16 @ferric_main(i8 %a, i1 %on) {
start:
  br i1 %on, label %check, label %join
check:
  %wide = zext i8 %a to i16
  %small = icmp ult i8 %a, 32
  call void @llvm.assume(i1 %small)
  br label %join
join:
  %index = phi i16 [ 0, %start ], [ %wide, %check ]
  ret i16 %index
}
;;; ferric_main after ranges
; fn ferric_main(v0: i8, v1: i1)
; b0:
;   if v1 then b1 else b3
; b1:
;   v2: i16 in 0..=255 = resize v0
;   v3: i1 = below v0, 32
;   fact v3 is true
;   jump b2
; b3:
;   jump b2
; b2:
;   v4: i16 in 0..=31 = phi b3 0, b1 v2
;   return v4
