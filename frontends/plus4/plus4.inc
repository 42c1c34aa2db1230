; The TED, and the latch that drives the keyboard's lines.

KEY_LINES      = $FD30
TED_TIMER      = $FF00
TED_CONTROL_1  = $FF06
TED_CONTROL_2  = $FF07
TED_KEYS       = $FF08          ; a write selects joysticks and takes a sample; a read gives it
TED_REQUESTS   = $FF09
TED_INTERRUPTS = $FF0A
TED_CURSOR     = $FF0C
TED_PITCH      = $FF0F          ; of the second voice: eight bits, then two
TED_SOUND      = $FF11
TED_SOURCES    = $FF12
TED_GLYPHS     = $FF13
TED_SCREEN     = $FF14
TED_PAPERS     = $FF15
TED_BORDER     = $FF19
SHOW_ROM       = $FF3E          ; from $8000 up, for reading
SHOW_RAM       = $FF3F
RESET_VECTOR   = $FFFC
IRQ_VECTOR     = $FFFE

TIMER_BIT      = $08
IS_NTSC        = $40

; As the KERNAL leaves them.
COLOURS        = $0800
CHARACTERS     = $0C00
BASIC_START    = $1001
LAST_DRIVE     = $AE

GAME_START     = BASIC_START + 12

; Opens a .prg with the line `10 SYS4109`, which runs what follows.
.macro basic_line
        .word BASIC_START
        .word GAME_START - 2, 10
        .byte $9E, .sprintf("%d", GAME_START), 0
        .word 0
.endmacro
