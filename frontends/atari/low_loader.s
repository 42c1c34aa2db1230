; The loader once more, at the address to which the disk reads the program.

IS_LOW = 1
.include "loader.s"
