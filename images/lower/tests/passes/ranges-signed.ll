; A signed test bounds a value only once it is known not to be negative.
define i16 @ferric_main(i16 %a) {
start:
  %low = icmp slt i16 %a, 100
  br i1 %low, label %under, label %over
under:
  %positive = icmp sgt i16 %a, -1
  br i1 %positive, label %both, label %negative
both:
  %doubled = shl i16 %a, 1
  ret i16 %doubled
negative:
  ret i16 0
over:
  %halved = lshr i16 %a, 1
  ret i16 %halved
}
;;; ferric_main after ranges
; fn ferric_main(v0: i16)
; b0:
;   v1: i1 = less v0, 100
;   if v1 then b1 else b4
; b1:
;   v2: i1 = less 65535, v0
;   if v2 then b2 else b3
; b2:
;   v3: i16 in 0..=198 = shl v0 in 0..=99, 1
;   return v3
; b3:
;   return 0
; b4:
;   v4: i16 in 50..=16383 = lshr v0 in 100..=32767, 1
;   return v4
