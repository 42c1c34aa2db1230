//! An engine on a thread of its own, so that the screen stays alive while it searches.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use ferric_core::Move;
use ferric_game::console::{Answer, Console, Desktop, Pace, Question, Retro};

/// The least time that a move takes when Ferric plays itself, so that the game can be followed.
const WATCHABLE: Duration = Duration::from_millis(400);

/// Whatever can choose a move.
pub(crate) trait Engine: Send + 'static {
    /// Searches until the level is spent or `stop` is set, which is how a timed search ends.
    fn search(
        &mut self,
        question: &Question,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(Answer, &[Move]),
    ) -> Option<Answer>;
}

impl Engine for Retro {
    fn search(
        &mut self,
        question: &Question,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(Answer, &[Move]),
    ) -> Option<Answer> {
        self.think_with_line(question, || stop.load(Ordering::Relaxed), progress)
    }
}

impl Engine for Desktop {
    fn search(
        &mut self,
        question: &Question,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(Answer, &[Move]),
    ) -> Option<Answer> {
        let end = Instant::now() + Duration::from_millis(Self::milliseconds(question.pace).into());
        self.think(question, |_| stop.load(Ordering::Relaxed) || Instant::now() >= end, progress)
    }
}

enum News {
    Progress(Answer, Vec<Move>),
    Done(Option<Answer>),
}

/// A question, what stops its search, and where to report.
type Order = (Question, Arc<AtomicBool>, Sender<News>);

/// A search under way. Dropping it stops it.
struct Job {
    serial: u32,
    began: Instant,
    stop: Arc<AtomicBool>,
    news: Receiver<News>,
    latest: Option<Answer>,
    line: Vec<Move>,
    is_done: bool,
}

impl Job {
    fn catch_up(&mut self) -> Result<()> {
        while !self.is_done {
            match self.news.try_recv() {
                Ok(News::Progress(answer, line)) => (self.latest, self.line) = (Some(answer), line),
                Ok(News::Done(answer)) => {
                    self.latest = Some(answer.context("the engine found no move")?);
                    self.is_done = true;
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => bail!("the engine has stopped"),
            }
        }
        Ok(())
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

pub(crate) struct Thinker {
    orders: Sender<Order>,
    job: Option<Job>,
}

impl Thinker {
    pub fn start(mut engine: impl Engine) -> Self {
        let (orders, inbox) = mpsc::channel::<Order>();
        std::thread::spawn(move || {
            for (question, stop, news) in inbox {
                // Nobody listens to a search that was dropped.
                let tell = |it| _ = news.send(it);
                let mut progress =
                    |answer, line: &[Move]| tell(News::Progress(answer, line.into()));
                tell(News::Done(engine.search(&question, &stop, &mut progress)));
            }
        });
        Self { orders, job: None }
    }

    /// What the search under way expects.
    pub fn line(&self) -> &[Move] {
        self.job.as_ref().map_or(&[], |job| &job.line)
    }

    /// Has the search give its move now.
    pub fn hurry(&self) {
        self.job.iter().for_each(|job| job.stop.store(true, Ordering::Relaxed));
    }

    /// Starts, follows or ends the search that the game waits for. Returns its findings so far.
    pub fn serve(&mut self, console: &mut Console) -> Result<Option<Answer>> {
        self.job.take_if(|job| Some(job.serial) != console.question().map(|asked| asked.serial));
        let Some(question) = console.question() else { return Ok(None) };
        let job = self.job.get_or_insert_with(|| {
            let (stop, (sender, news)) = (Arc::<AtomicBool>::default(), mpsc::channel());
            // If the thread has ended, `catch_up` says so.
            self.orders.send((question.clone(), stop.clone(), sender)).ok();
            let (serial, began) = (question.serial, Instant::now());
            Job { serial, began, stop, news, latest: None, line: Vec::new(), is_done: false }
        });
        let spent = job.began.elapsed();
        if matches!(question.pace, Pace::Tenths(tenths) if spent.as_millis() / 100 >= tenths.into())
        {
            job.stop.store(true, Ordering::Relaxed);
        }
        job.catch_up()?;
        let is_early = spent < WATCHABLE && console.view().players.iter().all(|it| it.is_ferric);
        match job.latest {
            Some(answer) if job.is_done && !is_early => {
                ensure!(console.answer(job.serial, answer), "the engine's move is not legal");
                Ok(None)
            }
            latest => Ok(latest),
        }
    }
}
