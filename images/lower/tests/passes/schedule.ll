; A 16-bit update goes byte by byte.
@state = internal global [40 x i8] zeroinitializer
define void @ferric_main(i16 %a) {
  %old = load i16, ptr @state
  %new = add i16 %old, %a
  store i16 %new, ptr @state
  ret void
}
;;; ferric_main after defer
; fn ferric_main(v0, v1)
; b0:
;   v2 = @state
;   v3 = @state+1
;   v4 = add v2, v0
;   v5 = add.c v3, v1
;   @state = v4
;   @state+1 = v5
;   return
;;; ferric_main after schedule
; fn ferric_main(v0, v1)
; b0:
;   v2 = @state
;   v4 = add v2, v0
;   @state = v4
;   v3 = @state+1
;   v5 = add.c v3, v1
;   @state+1 = v5
;   return
