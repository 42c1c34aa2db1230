//! Everything that the game says. A text is named by one byte, where a `&str` would cost four.

/// One of the game's texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Text(pub u8);

macro_rules! texts {
    ($($name:ident $text:expr,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($name),* }
        // Some texts are reached only through `plus`.
        #[allow(dead_code)]
        impl Text { $(pub const $name: Text = Text(Index::$name as u8);)* }
        const SOURCE: &[&str] = &[$($text),*];
    };
}

// The panel is 14 columns wide, and a message has 4 lines. A menu item starts with its key.
texts! {
    NONE "",
    TITLE " F E R R I C",
    RULE "______________",
    FOOTER "M Menu  ? Help",
    WHITE "White",
    BLACK "Black",
    HUMAN "You",
    ANALYSIS "Analysis",
    TRIAL "Trying moves",
    LEARNER "Learner ",
    BY_CLOCK "By the clock",
    LEVEL "Level ",
    TIMED "Timed",
    BY_WHITE "by White",
    BY_BLACK "by Black",
    DEPTH "Depth ",
    BEST "\nBest ",
    TRY "Try ",
    THINKING "Thinking",
    CHECK "Check!",
    BOOK "From the book",

    WELCOME "Type a move,\nlike e2e4, or\nuse the cursor",
    ILLEGAL "That move is\nnot legal",
    NOT_YOURS "No piece of\nyours there",
    NO_MORE "No more moves\nthat way",
    DECLINED "Ferric wants\nto play on",
    SET_UP "Set up: pick\na square",
    BAD_KINGS "Each side\nneeds one king",
    BAD_PAWN "A pawn is on\nrank 1 or 8",
    BAD_COUNT "One side has\ntoo many\npieces",
    BAD_CHECK "The side not\nto move is\nin check",
    BAD_PASSANT "That pawn has\nnot just moved",
    AMBIGUOUS "Which piece?\nType both\nsquares",
    MATE_IN "Mate in ",
    NO_MATE_IN "No mate in ",
    SOUND_ON "Sound is on",
    SOUND_OFF "Sound is off",
    MAY_RESIGN "Ferric may\nresign",
    PLAYS_ON "Ferric plays\nto the end",
    OFFERS_DRAW "Ferric offers\na draw: press\n= to accept",

    WHITE_MATED "Checkmate\nBlack wins",
    BLACK_MATED "Checkmate\nWhite wins",
    WHITE_RESIGNED "White resigns\nBlack wins",
    BLACK_RESIGNED "Black resigns\nWhite wins",
    AGREED "Draw by\nagreement",
    WHITE_FLAG "Out of time\nBlack wins",
    BLACK_FLAG "Out of time\nWhite wins",
    FLAG_DRAW "Out of time\nDraw against\na bare king",
    STALEMATE "Draw by\nstalemate",
    REPETITION "Draw by\nrepetition",
    FIFTY_MOVES "Draw by\nfifty moves",
    DEAD_MATERIAL "Draw: neither\nside can mate",

    BUSY "One moment",
    LOADED "Loaded",
    LOADED_OTHER "One save is\ndamaged; the\nother is\nloaded",
    DAMAGED "The save is\ndamaged",
    DISK "Saved",
    DISK_UNTESTED "Saved, but\nthis drive is\nuntested",
    DISK_EMPTY "No saved game",
    DISK_MISSING "No game disk\nin the drive",
    DISK_PROTECTED "The disk is\nprotected",
    DISK_FULL "The disk is\nfull",
    DISK_FAILED "Disk error",
    DISK_UNSUPPORTED "No saves on\nthis drive",

    MAIN_ITEMS "NNew game",
    MAIN_UNDO "UUndo",
    MAIN_REDO "RRedo",
    MAIN_HINT "THint",
    MAIN_LEVEL "LLevel",
    MAIN_PLAYERS "PPlayers",
    MAIN_SWITCH "WSwitch sides",
    MAIN_FLIP "VFlip board",
    MAIN_ATTACKS "XAttacks",
    MAIN_DRAW "=Offer draw",
    MAIN_RESIGN "ZResign",
    MAIN_SET_UP "ISet up",
    MAIN_SOLVE "JSolve mate",
    MAIN_MANNERS "YResigning",
    MAIN_SOUND "9Sound",
    MAIN_COLOURS ".Colours",
    MAIN_SAVE "SSave",
    MAIN_LOAD "OLoad",
    MAIN_HELP "?Help",
    MAIN_QUIT "QQuit",
    PLAYER_ITEMS "1You v you",
    PLAYER_BLACK "2Ferric v you",
    PLAYER_WHITE "3You v Ferric",
    PLAYER_NONE "4Ferric alone",
    PLAYER_ANALYSIS "5Analysis",
    YES "YYes",
    LOAD_ITEMS "YNewest save",
    LOAD_LIST "LFrom a list",
    NO_SAVE " -",
    BAD_SAVE " Damaged",
    PIECE_ITEMS "KKing",
    PROMOTION_ITEMS "QQueen",
    PIECE_ROOK "RRook",
    PIECE_BISHOP "BBishop",
    PIECE_KNIGHT "NKnight",
    PIECE_PAWN "PPawn",
    PIECE_NONE "XEmpty",
    PIECE_COLOUR "OOther colour",
    PIECE_CLEAR "CClear board",
    PIECE_WHITE_MOVES "WWhite starts",
    PIECE_BLACK_MOVES "LBlack starts",
    PIECE_CANCEL "ZCancel all",
    PIECE_MOVED "THas moved",
    MATE_ITEMS "1One move",
    MATE_TWO "2Two",
    MATE_THREE "3Three",
    MATE_FOUR "4Four",
    MATE_FIVE "5Five",
    MATE_SIX "6Six",
    LEVEL_LEARNERS "FLearners",
    LEVEL_CLOCK "GBy the clock",
    LENGTH_ITEMS "A1 minute",
    LENGTH_3 "B3 minutes",
    LENGTH_5 "C5 minutes",
    LENGTH_10 "D10 minutes",
    LENGTH_15 "E15 minutes",
    LENGTH_30 "F30 minutes",
    LENGTH_60 "G60 minutes",
    LENGTH_120 "H120 minutes",
    BONUS_ITEMS "AFor the game",
    BONUS_2 "B+2s a move",
    BONUS_5 "C+5s a move",
    BONUS_10 "D+10s a move",
    BONUS_30 "E+30s a move",
    BONUS_PERIODS "FPer 40 moves",
    BACK " Back",

    MAIN_TITLE "Menu",
    LEVEL_TITLE "Level Elo Time",
    PLAYER_TITLE "White v Black",
    PROMOTION_TITLE "Promote to",
    PIECE_TITLE "White pieces",
    PIECE_TITLE_BLACK "Black pieces",
    MATE_TITLE "Mate within",
    LENGTH_TITLE "Each side has",
    BONUS_TITLE "That time is",
    LEARNER_TITLE "Learner    Elo",
    LOADS_TITLE "Load      Move",
    SAVES_TITLE "Replace   Move",
    ASK_LOAD "Load a game?",
    ASK_NEW "New game?",
    ASK_SWITCH "Switch sides?",
    ASK_DRAW "Agree a draw?",
    ASK_RESIGN "Resign?",
    ASK_QUIT "Quit?",

    LOGO concat!(
        "### ### ##  ##  ###  ##\n",
        "#   #   # # # #  #  #\n",
        "##  ##  ##  ##   #  #\n",
        "#   #   # # # #  #  #\n",
        "#   ### # # # # ###  ##"
    ),
    EDITION concat!("6502 chess\nVersion ", env!("CARGO_PKG_VERSION"), "\n\n\nPress a key"),
    HELP concat!(" Ferric ", env!("CARGO_PKG_VERSION"), "\n\nType e2e4, e4 or Nf3.\n\nOr point at the piece,\nthen at its new square,\nwith the cursor keys and\nReturn, or a joystick.\n\nAn empty square opens\nthe menu. Its keys work\nat any time.\n\nWhile Ferric thinks,\nSpace or fire makes it\nmove now.\n\nX counts the attacks on\neach square, and marks\nany outnumbered piece.\n\nPress a key."),
}

/// A run of texts in one table. A table that only one cold part reads is a piece of that part.
pub(crate) trait Shelf {
    /// Where a text of this shelf starts, for [`Shelf::byte`].
    fn start(text: Text) -> u16;
    /// A character of some text, or zero at its end.
    fn byte(at: u16) -> u8;
}

macro_rules! shelves {
    ($($(#[$doc:meta])* $name:ident = $first:ident .. $end:expr;)*) => {$(
        $(#[$doc])*
        pub(crate) struct $name;

        const _: () = {
            const FIRST: usize = Text::$first.0 as usize;
            const TEXTS: &[&str] = SOURCE.split_at($end as usize).0.split_at(FIRST).1;
            static BYTES: [u8; total(TEXTS)] = bytes(TEXTS);
            static STEPS: [u8; TEXTS.len() - 1] = steps(TEXTS);

            impl Shelf for $name {
                #[inline(never)]
                fn start(text: Text) -> u16 {
                    let earlier = 0..text.0 - Text::$first.0;
                    earlier.map(|text| u16::from(STEPS[usize::from(text)])).sum()
                }

                #[inline(always)]
                fn byte(at: u16) -> u8 {
                    BYTES[usize::from(at)]
                }
            }
        };
    )*};
}

shelves! {
    /// What is said at every move, or during a search.
    Labels = NONE..Text::WELCOME.0;
    /// The other messages.
    Messages = WELCOME..Text::MAIN_ITEMS.0;
    /// The menus' items and titles.
    Menus = MAIN_ITEMS..Text::LOGO.0;
    /// The title and the page of help.
    Help = LOGO..SOURCE.len();
}

pub(crate) const fn total(texts: &[&str]) -> usize {
    let (mut total, mut text) = (0, 0);
    while text < texts.len() {
        total += texts[text].len() + 1;
        text += 1;
    }
    total
}

/// Every text, each followed by a zero.
pub(crate) const fn bytes<const N: usize>(texts: &[&str]) -> [u8; N] {
    let (mut bytes, mut at, mut text) = ([0; N], 0, 0);
    while text < texts.len() {
        let source = texts[text].as_bytes();
        bytes.split_at_mut(at).1.split_at_mut(source.len()).0.copy_from_slice(source);
        at += source.len() + 1;
        text += 1;
    }
    bytes
}

/// From the start of each text to that of the next. These take half the room of the starts, and pack.
const fn steps<const N: usize>(texts: &[&str]) -> [u8; N] {
    let (mut steps, mut text) = ([0; N], 0);
    while text < N {
        assert!(texts[text].len() < 255, "only a shelf's last text may be so long");
        steps[text] = texts[text].len() as u8 + 1;
        text += 1;
    }
    steps
}

impl Text {
    /// The text that stands `steps` lines below this one in the table.
    pub const fn plus(self, steps: u8) -> Text {
        Text(self.0.wrapping_add(steps))
    }

    /// For constants and the host. On a 6502 it would bring every text into view.
    pub const fn as_str(self) -> &'static str {
        SOURCE[self.0 as usize]
    }
}
