; A pointer is an integer, an element is an addition, and an intrinsic is spelt out.
@table = internal global [200 x i8] zeroinitializer
define i8 @ferric_main(i16 noundef range(i16 0, 50) %i, i8 %most) {
  %field = getelementptr nuw [2 x i8], ptr @table, i16 %i, i16 1
  %byte = load i8, ptr %field
  %least = call i8 @llvm.umin.i8(i8 %byte, i8 %most)
  ret i8 %least
}
;;; ferric_main after parse
; fn ferric_main(v0: i16 in 0..=49, v1: i8)
; b0:
;   v2: i16 = mul v0, 2
;   v3: i16 = add no_wrap @table, v2
;   v4: i16 = add no_wrap v3, 1
;   v5: i8 = load v4
;   v6: i1 = below v1, v5
;   v7: i8 = select v6, v1, v5
;   return v7
