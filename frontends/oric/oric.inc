; The VIA, the Microdisc and the screen.

VIA_PORT_B     = $0300          ; bits 0 to 2 choose a line of the keyboard, and bit 3 senses a key
VIA_OUTPUTS_B  = $0302
VIA_OUTPUTS_A  = $0303
VIA_TIMER      = $0304
VIA_MODES      = $030B
VIA_SIGNALS    = $030C          ; its two handshake lines drive the sound chip's bus
VIA_INTERRUPTS = $030E
VIA_PORT_A     = $030F

FDC_COMMAND    = $0310          ; and, when read, the status
FDC_TRACK      = $0311
FDC_SECTOR     = $0312
FDC_DATA       = $0313
DISK_CONTROL   = $0314
DISK_REQUEST   = $0318          ; bit 7 is low while the controller waits for the processor

; The first drive and side, in double density, with no ROM in view and no interrupt.
ALL_RAM        = %10000100
WITH_BOOT_ROM  = %00000100

PICTURE        = $A000          ; 200 lines of 40 bytes
TEXT           = $BB80          ; 28 rows, of which the last three show under the picture too
TEXT_END       = $BFE0

NMI_VECTOR     = $FFFA
RESET_VECTOR   = $FFFC

; tools/disk.rs lays the disk out so.
SECTORS        = 16
LABEL_OFFSET   = 24
SAVE_TRACK     = 1
BOOT_TRACK     = 25
BOOK_TRACK     = 9
