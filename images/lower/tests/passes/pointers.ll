; A callee steps 3 back from @near+10. A pointer in memory is lost from sight, so it may step
; to the start of @lost. Nothing steps back in @ahead.
@near = internal global [20 x i8] zeroinitializer
@lost = internal global [20 x i8] zeroinitializer
@ahead = internal global [20 x i8] zeroinitializer
define void @step(ptr %p, ptr %q) {
  %before = getelementptr i8, ptr %p, i16 -3
  %after = getelementptr nuw i8, ptr %q, i16 3
  store i8 1, ptr %after
  store ptr getelementptr (i8, ptr @lost, i16 10), ptr %before
  ret void
}
define void @ferric_main() {
  call void @step(ptr getelementptr (i8, ptr @near, i16 10), ptr getelementptr (i8, ptr @ahead, i16 10))
  ret void
}
;;; ferric_main after pointers
; a pointer may step back to @near+7
; a pointer may step back to @lost
