//! What each key and click does, on its way to the game.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use ferric_core::Square;
use ferric_game::console::{Answer, Console, MenuKind, Wish};
use ferric_game::key;
use ferric_pgn::Sheet;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use crate::Profile;
use crate::dialog::{self, Dialog, Step, Topic};
use crate::screen::{Places, Target};

const TENTH: Duration = Duration::from_millis(100);
/// How long after a move that played itself a Return still belongs to it, as on the disks.
const TYPING: Duration = Duration::from_millis(1500);
const LONGEST_MOVE: usize = 10;

pub(crate) struct App {
    pub console: Console,
    pub profile: Profile,
    /// What the search under way has found.
    pub progress: Option<Answer>,
    /// The moves that it expects.
    pub line: String,
    /// The games that were left, the latest first, and the number and sheet of the present one.
    earlier: VecDeque<Sheet>,
    present: (u32, Sheet),
    /// The move being typed.
    pub entry: String,
    /// Stands in for the game's message until the next input.
    pub notice: Option<String>,
    pub dialog: Option<Dialog>,
    pub shows_cursor: bool,
    /// What the last frame drew where.
    pub places: Places,
    pub wants_move_now: bool,
    pub has_quit: bool,
    save_name: String,
    /// When two squares last made a move without a Return.
    typed_at: Option<Instant>,
    /// The moment that the clocks have reached.
    clocked: Instant,
    was_interrupted: bool,
}

impl App {
    pub fn new(console: Console, profile: Profile) -> Self {
        Self {
            line: String::new(),
            earlier: VecDeque::new(),
            present: (console.game_number(), console.sheet()),
            console,
            profile,
            progress: None,
            entry: String::new(),
            notice: Some("Type a move, like e4 or g1f3, or use the mouse".into()),
            dialog: None,
            shows_cursor: false,
            places: Places::default(),
            wants_move_now: false,
            has_quit: false,
            save_name: "ferric.pgn".into(),
            typed_at: None,
            clocked: Instant::now(),
            was_interrupted: false,
        }
    }

    pub fn open(&mut self, path: &Path, game: Option<NonZeroUsize>) -> Result<()> {
        let step = dialog::open(path, game.map(|number| number.get() - 1), &mut self.console)?;
        self.follow(step);
        Ok(())
    }

    /// Keeps a game that has just been left.
    pub fn keep_games(&mut self) {
        let now = (self.console.game_number(), self.console.sheet());
        let (number, sheet) = std::mem::replace(&mut self.present, now);
        if number != self.present.0 && !sheet.moves.is_empty() {
            self.earlier.push_front(sheet);
            self.notice.get_or_insert_with(|| "Another game. Tab goes back to the last".into());
        }
    }

    /// Goes round the games of this sitting.
    fn change_game(&mut self) {
        let Some(sheet) = self.earlier.pop_front() else {
            return self.notice = Some("There is no earlier game".into());
        };
        self.earlier.extend(Some(self.console.sheet()).filter(|sheet| !sheet.moves.is_empty()));
        self.console.load(sheet);
        self.present = (self.console.game_number(), self.console.sheet());
    }

    pub fn keep_time(&mut self) {
        while self.clocked.elapsed() >= TENTH {
            self.clocked += TENTH;
            self.console.pass(self.dialog.is_none().into());
        }
    }

    pub fn obey(&mut self, event: Event) {
        match event {
            Event::Key(key) if !key.is_release() => self.key(key),
            Event::Mouse(mouse) if self.dialog.is_none() => self.mouse(mouse),
            Event::Paste(text) => self.paste(&text),
            _ => {}
        }
        match self.console.take_wish() {
            Some(Wish::Save) => self.dialog = Some(Dialog::new(Topic::Save, &self.save_name)),
            Some(Wish::Load) => self.dialog = Some(Dialog::new(Topic::Load, "")),
            Some(Wish::Quit) => self.has_quit = true,
            None => {}
        }
    }

    fn key(&mut self, event: KeyEvent) {
        self.notice = None;
        // Control and Alt together are AltGr.
        let chord = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
        let code = match event.code {
            KeyCode::Char('c') if chord == KeyModifiers::CONTROL => return self.interrupt(),
            KeyCode::Char('h') if chord == KeyModifiers::CONTROL => KeyCode::Backspace,
            KeyCode::Char('j') if chord == KeyModifiers::CONTROL => KeyCode::Enter,
            KeyCode::Char('u') if chord == KeyModifiers::CONTROL => KeyCode::Delete,
            KeyCode::Char(_) if chord.bits().count_ones() == 1 => return,
            code => code,
        };
        self.was_interrupted = false;
        let was_typing = self.typed_at.take().is_some_and(|at| at.elapsed() < TYPING);
        let view = self.console.view();
        let is_on_board = view.menu.is_none() && !view.setting_up;
        match code {
            _ if self.dialog.is_some() => self.key_in_dialog(code),
            KeyCode::Enter if was_typing => {}
            _ if !self.entry.is_empty() => self.key_in_entry(code),
            KeyCode::Char('a'..='h' | 'K' | 'Q' | 'R' | 'B' | 'N' | 'O' | '0') if is_on_board => {
                self.key_in_entry(code);
            }
            KeyCode::Char(',') | KeyCode::PageUp if is_on_board => self.step(-1),
            KeyCode::Char('.') | KeyCode::PageDown if is_on_board => self.step(1),
            KeyCode::Tab if is_on_board => self.change_game(),
            KeyCode::Char('!') if is_on_board => self.console.toggle_review(),
            KeyCode::Home if is_on_board => self.console.go_to(0),
            KeyCode::End if is_on_board => self.console.go_to(usize::MAX),
            _ => game_key(code).into_iter().for_each(|key| self.press(key)),
        }
    }

    /// Control-C asks, and a second one does not.
    fn interrupt(&mut self) {
        self.has_quit = std::mem::replace(&mut self.was_interrupted, true);
        self.dialog = None;
        self.entry.clear();
        self.console.dismiss();
        self.console.press(b'Q');
    }

    fn press(&mut self, key: u8) {
        let menu = self.console.view().menu.map(|menu| menu.kind);
        let is_thinking = self.console.question().is_some() && !self.console.may_move();
        if key == key::SELECT && menu.is_none() && is_thinking {
            self.wants_move_now = true;
            return;
        }
        self.shows_cursor |= matches!((menu, key), (None, key::LEFT..=key::DOWN | b'T'));
        self.console.press(key);
        if menu == Some(MenuKind::Promotion) && key.is_ascii_alphabetic() {
            self.typed_at = Some(Instant::now());
        }
    }

    fn step(&mut self, plies: isize) {
        self.console.go_to(self.console.view().played.saturating_add_signed(plies));
    }

    fn key_in_entry(&mut self, code: KeyCode) {
        match code {
            KeyCode::Char(' ') | KeyCode::Enter => return self.submit_entry(),
            KeyCode::Char(letter)
                if letter.is_ascii_graphic() && self.entry.len() < LONGEST_MOVE =>
            {
                self.entry.push(letter);
            }
            KeyCode::Backspace => _ = self.entry.pop(),
            KeyCode::Esc | KeyCode::Delete => self.entry.clear(),
            _ => {}
        }
        let mut squares = self.entry.as_bytes().as_chunks().0.iter();
        let mut next = || squares.next().and_then(|&[file, rank]| Square::parse(file, rank));
        match (next(), next()) {
            // As on the disks, two squares need no Return.
            (Some(_), Some(_)) => {
                self.submit_entry();
                self.typed_at = Some(Instant::now());
            }
            (origin, _) => self.console.hold(origin),
        }
    }

    fn submit_entry(&mut self) {
        let entry = std::mem::take(&mut self.entry);
        self.shows_cursor = false;
        if let [command @ (b'N' | b'O' | b'Q' | b'R')] = *entry.as_bytes() {
            self.console.press(command);
        } else if !self.console.may_move() {
            self.notice = Some("It is not your move".into());
        } else if let Err(fault) = self.console.enter(&entry) {
            self.console.hold(None);
            self.notice = Some(format!("{entry} {fault}"));
        }
    }

    fn key_in_dialog(&mut self, code: KeyCode) {
        let Some(mut dialog) = self.dialog.take().filter(|_| code != KeyCode::Esc) else { return };
        let mut is_answered = false;
        match (code, dialog.choices()) {
            (KeyCode::Char(letter), []) => dialog.typed.push(letter),
            (KeyCode::Backspace, []) => _ = dialog.typed.pop(),
            (KeyCode::Delete, []) => dialog.typed.clear(),
            (KeyCode::Enter, []) => is_answered = true,
            (KeyCode::Char(letter), choices) => {
                let letter = letter.to_ascii_lowercase();
                is_answered = choices.iter().any(|choice| choice.0 == letter);
                dialog.typed = letter.into();
            }
            _ => {}
        }
        if is_answered {
            if matches!(dialog.topic, Topic::Save) {
                self.save_name.clone_from(&dialog.typed);
            }
            match dialog.submit(&mut self.console) {
                Ok(step) => return self.follow(step),
                Err(error) => dialog.error = Some(format!("{error:#}")),
            }
        }
        self.dialog = Some(dialog);
    }

    fn follow(&mut self, step: Step) {
        match step {
            Step::Ask(dialog) => self.dialog = Some(dialog),
            Step::Done(notice) => self.notice = Some(notice),
        }
    }

    fn paste(&mut self, text: &str) {
        let is_one_line = !text.trim().contains(['\r', '\n']);
        match &mut self.dialog {
            Some(dialog) if is_one_line => dialog.typed += text.trim(),
            None | Some(Dialog { topic: Topic::Load, .. }) => match Dialog::for_pasted(text) {
                Ok(dialog) => self.dialog = Some(dialog),
                Err(error) => {
                    let error = Some(format!("cannot load what you pasted: {error}"));
                    self.dialog = Some(Dialog { error, ..Dialog::new(Topic::Load, "") });
                }
            },
            Some(_) => {}
        }
    }

    fn mouse(&mut self, mouse: MouseEvent) {
        let view = self.console.view();
        let (has_menu, shows_attacks) = (view.menu.is_some(), view.shows_attacks);
        let target = self.places.at(mouse.column, mouse.row);
        match (mouse.kind, target) {
            (MouseEventKind::Down(MouseButton::Left), _) => self.click(target),
            (MouseEventKind::Up(MouseButton::Left), Some(Target::Square(square))) => {
                self.console.release(square);
            }
            (MouseEventKind::Moved, Some(Target::Square(square))) if shows_attacks => {
                self.console.point(square);
            }
            (MouseEventKind::ScrollUp, _) if has_menu => self.console.press(key::UP),
            (MouseEventKind::ScrollDown, _) if has_menu => self.console.press(key::DOWN),
            (MouseEventKind::ScrollUp, _) => self.step(-1),
            (MouseEventKind::ScrollDown, _) => self.step(1),
            _ => {}
        }
    }

    fn click(&mut self, target: Option<Target>) {
        (self.notice, self.shows_cursor, self.was_interrupted) = (None, false, false);
        self.entry.clear();
        match target {
            Some(Target::Square(square)) => self.console.grab(square),
            Some(Target::Item(item)) => self.console.pick(item),
            Some(Target::Ply(plies)) => self.console.go_to(plies),
            Some(Target::Key(key)) => self.press(key),
            None => self.console.dismiss(),
        }
    }
}

/// The key that a machine would send.
fn game_key(code: KeyCode) -> Option<u8> {
    Some(match code {
        KeyCode::Left => key::LEFT,
        KeyCode::Right => key::RIGHT,
        KeyCode::Up => key::UP,
        KeyCode::Down => key::DOWN,
        KeyCode::Enter | KeyCode::Char(' ') => key::SELECT,
        KeyCode::Esc | KeyCode::Backspace => key::BACK,
        KeyCode::F(1) | KeyCode::Char('/') => b'?',
        KeyCode::Char(letter) if letter.is_ascii_graphic() => letter.to_ascii_uppercase() as u8,
        _ => return None,
    })
}
