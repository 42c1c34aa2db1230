; The Atari's registers and the system's variables, under the names that its manuals use.

HPOSP0 = $D000
SIZEP0 = $D008
GRAFP0 = $D00D
TRIG0  = $D010
COLPM0 = $D012
PAL    = $D014
PRIOR  = $D01B
GRACTL = $D01D
CONSOL = $D01F

AUDF1  = $D200
AUDC1  = $D201
AUDCTL = $D208
KBCODE = $D209
IRQEN  = $D20E
SKCTL  = $D20F
SKSTAT = $D20F

PORTA  = $D300
PORTB  = $D301
OS_ROM_ON    = $01
BASIC_ROM_OFF = $02

DMACTL = $D400
DLISTL = $D402
PMBASE = $D407
CHBASE = $D409
NMIEN  = $D40E
VERTICAL_BLANK = $40
PLAYFIELD_DMA = $22
PLAYER_DMA    = $08             ; players that change with every other line

POKMSK = $10
RAMTOP = $6A
CDTMV2 = $021A
VVBLKI = $0222
SDMCTL = $022F
SDLSTL = $0230
COLDST = $0244
GPRIOR = $026F
PCOLR0 = $02C0
DSCTLN = $02D5
CHBAS  = $02F4
BASICF = $03F8

; The device control block, and the first I/O control block, which is the screen editor's.
DDEVIC = $0300
DUNIT  = $0301
DCOMND = $0302
DSTATS = $0303
DBUFLO = $0304
DAUX1  = $030A
ICCOM  = $0342
ICBAL  = $0344
ICBLL  = $0348
ICAX1  = $034A

DSKINV = $E453
CIOV   = $E456
SYSVBV = $E45F
XITVBV = $E462
COLDSV = $E477
