; An index shares just the bytes that it reaches, and a pointer all that follow its start.
; The others are private.
@state = internal global [40 x i8] zeroinitializer
define void @fill(ptr %p) {
  store i8 1, ptr %p
  store i8 1, ptr getelementptr (i8, ptr @state, i16 1)
  ret void
}
define void @ferric_main(i8 %i) {
  store i8 1, ptr @state
  store i8 1, ptr getelementptr (i8, ptr @state, i16 5)
  store i8 1, ptr getelementptr (i8, ptr @state, i16 12)
  %low = and i8 %i, 7
  %index = zext i8 %low to i16
  %element = getelementptr nuw i8, ptr getelementptr (i8, ptr @state, i16 4), i16 %index
  store i8 1, ptr %element
  call void @fill(ptr getelementptr (i8, ptr @state, i16 30))
  ret void
}
;;; ferric_main after alias
; shared: [@state+4 (8 bytes), @state+30 (10 bytes), @ferric_args (16 bytes)]
; private, and written by ferric_main or its callees: [@state (2 bytes), @state+12]
