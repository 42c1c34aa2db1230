; The disk that images/disk writes, and the drive's commands.

SECTOR_BYTES   = 128
LABEL_SECTOR   = 4              ; the first two save slots follow it
SLOT_SECTORS   = 12
MORE_SECTOR    = 385            ; the other six
PROGRAM_SECTOR = 29
PROGRAM_ADDRESS = $1000

READ_SECTOR  = 'R'
WRITE_SECTOR = 'W'              ; and verify it
GET_STATUS   = 'S'
