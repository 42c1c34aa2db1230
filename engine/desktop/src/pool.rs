//! The helper threads of lazy SMP. They live from search to search, and share only the hash table.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Builder;

use crate::search::{Job, Worker};

/// Room for the deepest search, in a build without optimisation too.
const STACK_BYTES: usize = 8 << 20;

enum Order {
    /// Search until the job is stopped, and then drop the sender.
    Search(Arc<Job>, Sender<()>),
    Forget,
}

/// A thread ends when its sender is dropped.
#[derive(Default)]
pub(crate) struct Pool(Vec<Sender<Order>>);

/// Dropping this stops the helpers, and waits until they rest.
pub(crate) struct Helping {
    job: Arc<Job>,
    finished: Receiver<()>,
}

impl Pool {
    pub fn resize(&mut self, helpers: usize) -> std::io::Result<()> {
        self.0.truncate(helpers);
        while self.0.len() < helpers {
            let (sender, orders) = channel();
            let worker = Worker::new();
            Builder::new().stack_size(STACK_BYTES).spawn(move || serve(worker, &orders))?;
            self.0.push(sender);
        }
        Ok(())
    }

    pub fn forget(&self) {
        self.tell_all(|| Order::Forget);
    }

    pub fn start(&self, job: &Arc<Job>) -> Helping {
        let (working, finished) = channel();
        self.tell_all(|| Order::Search(job.clone(), working.clone()));
        Helping { job: job.clone(), finished }
    }

    fn tell_all(&self, order: impl Fn() -> Order) {
        // The search can do without a helper that has died.
        self.0.iter().for_each(|helper| drop(helper.send(order())));
    }
}

impl Drop for Helping {
    fn drop(&mut self) {
        self.job.stop();
        self.finished.iter().for_each(drop);
    }
}

fn serve(mut worker: Worker, orders: &Receiver<Order>) {
    for order in orders {
        match order {
            Order::Search(job, working) => {
                worker.think(&job, None);
                // The job holds the tablebases, which may be replaced as soon as the helpers rest.
                drop((job, working));
            }
            Order::Forget => worker.forget(),
        }
    }
}
