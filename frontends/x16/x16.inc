; The banks, the KERNAL and the VERA.

RAM_BANK = $00
ROM_BANK = $01
WINDOW   = $A000

; ferric-x16.bin is the banks from 1 to its last, as they are. tools/pack.rs reads these names.
GAME_BANK   = 1                 ; the code for which low memory has no room
DRIVER_BANK = 2
MAIN_BANK   = 3                 ; five that start-up copies to low memory
FAR_BANK    = 8                 ; the cold parts; each of the three starts 4 KB after the last
TILE_BANK   = 11                ; four that start-up copies to the VERA
BOOK_BANK   = 15                ; eight
END_BANK    = 23                ; one byte, to show that the file is whole
TABLE_BANK  = 24                ; eight that are in no file
BANKS       = 32

KERNAL_IRQ   = $0314
KERNAL_NMI   = $0318
JOYSTICK_GET = $FF56
MOUSE_CONFIG = $FF68
MOUSE_GET    = $FF6B
GETIN        = $FFE4
RESET_VECTOR = $FFFC

VERA_ADDRESS  = $9F20           ; 17 bits, and the step
VERA_DATA     = $9F23
VERA_VOLUME   = $9F24           ; the second data port, which stays on the voice's volume
VERA_CONTROL  = $9F25
VERA_COMPOSER = $9F29
VERA_LAYERS   = $9F2D
STEP_1        = $10

; The VERA's memory. The tiles start at 0.
UNDER_MAP = $8000               ; squares, the frame and the menu's bar
OVER_MAP  = $9000               ; pieces and text
VOICE     = $1F9C0
PALETTE   = $1FA00
BOARD_TOP = 48                  ; on the screen

; Tiles of 16 by 16. Tile 0 is clear, and a character's is its code. A square has nine.
GROUND_TILE = 1
CURSOR_TILE = 10
BAR_TILE    = 19
PIECE_TILE  = 123               ; pawn to king, then the dot
TALLY_TILE  = 186               ; White's ten digits, then Black's
FRAME_TILE  = 206
FRAME_CELLS = 100

.macro aim address
        lda #<address
        sta VERA_ADDRESS
        lda #>address
        sta VERA_ADDRESS+1
        lda #^address | STEP_1
        sta VERA_ADDRESS+2
.endmacro
