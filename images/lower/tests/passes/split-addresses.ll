; A fixed byte, a byte index with its constant in the base, and a pointer with a field.
@state = internal global [40 x i8] zeroinitializer
define void @ferric_main(i8 %i, ptr %p) {
  store i8 1, ptr getelementptr (i8, ptr @state, i16 2)
  %low = and i8 %i, 7
  %index = zext i8 %low to i16
  %element = getelementptr nuw i8, ptr @state, i16 %index
  %later = getelementptr nuw i8, ptr %element, i16 20
  store i8 2, ptr %later
  %field = getelementptr nuw i8, ptr %p, i16 5
  store i8 3, ptr %field
  ret void
}
;;; ferric_main after profile
; fn ferric_main(v0: i8, v1: i16)
; b0:
;   store i8 1, @state+2
;   v3: i8 = and v0, 7
;   v4: i16 = resize v3
;   v5: i16 = add no_wrap @state, v4
;   v6: i16 = add no_wrap v5, 20
;   store i8 2, v6
;   v8: i16 = add no_wrap v1, 5
;   store i8 3, v8
;   return
;;; ferric_main after split
; fn ferric_main(v0, v1, v2)
; b0:
;   @state+2 = #1
;   v3 = and v0, #7
;   v4 = add v3, #<@state
;   v5 = add.c #>@state, #0
;   v6 = add v4, #20
;   v7 = add.c v5, #0
;   @state+20[v3 <= 7] = #2
;   v8 = add v1, #5
;   v9 = add.c v2, #0
;   (v1, v2)[#5] = #3
;   return
