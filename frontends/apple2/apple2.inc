; The Apple II's soft switches, and the way into the banked code.

KEYBOARD     = $C000
STORE80_OFF  = $C000            ; written; a II+ ignores these three
COLUMNS40    = $C00C
PRIMARY_SET  = $C00E
KEY_STROBE   = $C010
BLANKING     = $C019            ; the //e and the IIgs only
SPEAKER      = $C030
CLOCK_DATA   = $C033            ; the IIgs only
CLOCK_CONTROL = $C034
GRAPHICS     = $C050
TEXT         = $C051
FULL_SCREEN  = $C052
PAGE_ONE     = $C054
HIGH_RES     = $C057
VIDEX_OFF    = $C058
DOUBLE_OFF   = $C05F
BUTTON       = $C061
PADDLE_X     = $C064
PADDLE_Y     = $C065
PADDLE_START = $C070
; Read twice in a row, a bank's switch makes the card writable; it then stays so until SHOW_ROM.
SHOW_ROM     = $C082
SHOW_BANK2   = $C083            ; the game's bank
SHOW_BANK1   = $C08B            ; this machine's own code and art

SCREEN       = $2000
TEXT_PAGE    = $0400
; Each half page of either screen ends in eight bytes that are not shown.
HOLE         = $78
POWER_UP     = $03F4            ; unless it is right, RESET boots the disk

; Defines `name`, which Rust calls: it runs `routine` in bank 1 and returns its A.
.macro gateway name, routine
        .pushseg
        .segment "RESIDENT"
        .export name
name:   bit SHOW_BANK1
        jsr routine
        bit SHOW_BANK2
        rts
        .popseg
.endmacro

; Text for the text screen.
.macro screen_text string
        .repeat .strlen(string), index
        .byte .strat(string, index) | $80
        .endrepeat
.endmacro
