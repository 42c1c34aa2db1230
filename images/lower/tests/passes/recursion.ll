; What lives across a call is saved by depth. It is not saved again until it changes.
define i8 @tree(i8 %n) {
start:
  %leaf = icmp eq i8 %n, 0
  br i1 %leaf, label %end, label %more
more:
  %fewer = add i8 %n, -1
  %left = call i8 @tree(i8 %fewer)
  %right = call i8 @tree(i8 0)
  %both = add i8 %left, %right
  %sum = add i8 %both, %n
  ret i8 %sum
end:
  ret i8 1
}
define i8 @ferric_main() {
  %result = call i8 @tree(i8 5)
  ret i8 %result
}
;;; tree after fold
; fn tree(v0)
; b0:
;   if v0 == #0 then b1 else b2
; b1:
;   return A: #1
; b2:
;   v3 = add v0, #255
;   A: v4 = call tree(v3)
;   A: v5 = call tree(#0)
;   v6 = add v4, v5
;   v7 = add v6, v0
;   return A: v7
;;; tree after recursion
; fn tree(v0)
; b0:
;   if v0 == #0 then b1 else b2
; b1:
;   return A: #1
; b2:
;   v3 = add v0, #255
;   @tree_(saved).2[@recursion_depth <= 255] = v0
;   v0 = v3
;   @recursion_depth = add @recursion_depth, #1
;   A: v4 = call tree(v0)
;   @recursion_depth = add @recursion_depth, #255
;   @tree_(saved).3[@recursion_depth <= 255] = v4
;   v0 = #0
;   @recursion_depth = add @recursion_depth, #1
;   A: v5 = call tree(v0)
;   @recursion_depth = add @recursion_depth, #255
;   v0 = @tree_(saved).2[@recursion_depth <= 255]
;   v4 = @tree_(saved).3[@recursion_depth <= 255]
;   v6 = add v4, v5
;   v7 = add v6, v0
;   return A: v7
