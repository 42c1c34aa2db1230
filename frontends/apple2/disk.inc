; The volume that images/disk writes, and the ProDOS block driver's interface.

DIRECTORY_BLOCK = 2
SAVES_ENTRY     = 4 + 2 * 39    ; where FERRIC.SAVES stands in that block
SAVES_INDEX     = 7             ; its index block; the first two slots follow
SLOT_BLOCKS     = 3
MORE_BLOCK      = 96            ; the other six
BOOK_BLOCK      = 120           ; the first data block of FERRIC.BOOK
SYSTEM_BLOCK    = 15            ; the first data block of FERRIC.SYSTEM
SYSTEM_ADDRESS  = $2000

LAST_UNIT       = $BF30         ; where ProDOS notes the drive that it last used

driver_command  = $42
driver_unit     = $43           ; drive in bit 7, slot in bits 6 to 4
driver_address  = $44
driver_block    = $46

READ_BLOCK      = 1             ; and 2 writes
WRITE_PROTECTED = $2B           ; one of the errors
