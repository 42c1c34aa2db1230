
; An assembly routine that does all that one may: it changes an exported static and what a pointer
; reaches, returns three bytes, and spoils the flags and ferric_args. It is `@blend` in hardware.ll.
        .segment "CODE"
blend:  inc mailbox
        ldy #0
        lda (ferric_args),y
        eor ferric_args+2
        sta (ferric_args),y
        ldx ferric_args+3
        ldy ferric_args+4
        .repeat 16, byte
        rol ferric_args+byte
        .endrepeat
        rts
