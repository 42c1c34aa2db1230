; The call that the rehearsal makes is inlined. The one that it never makes is left.
define i8 @twice(i8 %a) {
  %doubled = shl i8 %a, 1
  %marked = or i8 %doubled, 1
  ret i8 %marked
}
define i8 @ferric_main(i1 %usual, i8 %a) {
start:
  br i1 %usual, label %hot, label %cold
hot:
  %often = call i8 @twice(i8 %a)
  ret i8 %often
cold:
  %seldom = call i8 @twice(i8 7)
  ret i8 %seldom
}
define void @ferric_rehearsal() {
  %result = call i8 @ferric_main(i1 true, i8 1)
  ret void
}
;;; ferric_main after profile
; fn ferric_main(v0: i1, v1: i8)
; b0:
;   if v0 then b1 (75%) else b2
; b1:
;   v2: i8 = call twice(v1)
;   return v2
; b2:
;   v3: i8 = call twice(7)
;   return v3
;;; ferric_main after inline
; fn ferric_main(v0: i1, v1: i8)
; b0:
;   if v0 then b1 (75%) else b2
; b1:
;   jump b3
; b3:
;   v5: i8 = shl v1, 1
;   v6: i8 = or v5, 1
;   jump b4
; b4:
;   v2: i8 = phi b3 v6
;   return v2
; b2:
;   v3: i8 = call twice(7)
;   return v3
