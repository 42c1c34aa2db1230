; What the interpreter runs in place of the chip of `board.rs` and the routine of `routines.s`.

@chip = internal global i8 0

define i8 @access_chip(ptr %address, i8 %value) {
  %old = load i8, ptr @chip
  %register = ptrtoint ptr %address to i8
  %scaled = mul i8 %old, 5
  %written = add i8 %scaled, %value
  %placed = add i8 %written, %register
  %new = add i8 %placed, 1
  store i8 %new, ptr @chip
  ret i8 %new
}

define i24 @blend(ptr %target, i8 %mask, i16 %word) {
  %mail = load i8, ptr @mailbox
  %more = add i8 %mail, 1
  store i8 %more, ptr @mailbox
  %old = load i8, ptr %target
  %new = xor i8 %old, %mask
  store i8 %new, ptr %target
  %low = zext i8 %new to i24
  %wide = zext i16 %word to i24
  %high = shl i24 %wide, 8
  %result = or i24 %high, %low
  ret i24 %result
}
