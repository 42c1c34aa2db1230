; The index is not negative, but %part may be. So the store can reach @state+4, not only @state+12.
@state = internal global [40 x i8] zeroinitializer
define void @ferric_main(i16 %part) {
  %index = add nsw i16 %part, 8
  %element = getelementptr nuw i8, ptr getelementptr (i8, ptr @state, i16 4), i16 %index
  store i8 1, ptr %element
  ret void
}
;;; ferric_main after alias
; shared: [@state+4 (36 bytes), @ferric_args (16 bytes)]
; private, and written by ferric_main or its callees: []
