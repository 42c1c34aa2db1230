; The callee wants one byte in a register, its pointer in memory, and the last byte not at all.
define void @put(i8 %value, ptr %to, i8 %unused) {
  store i8 %value, ptr %to
  ret void
}
define void @ferric_main(i8 %a, ptr %p) {
  %sum = add i8 %a, 3
  call void @put(i8 %a, ptr %p, i8 %sum)
  ret void
}
;;; ferric_main after sweep
; fn ferric_main(v0, v1, v2)
; b0:
;   v3 = add v0, #3
;   _ = call put(v0, v1, v2, v3)
;   return
;;; ferric_main after calls
; fn ferric_main(v0, v1, v2)
;   v4 is byte 1 of the parameters of put
;   v5 is byte 2 of the parameters of put
; b0:
;   v4 = v1
;   v5 = v2
;   _ = call put(A: v0, v4, v5)
;   return
