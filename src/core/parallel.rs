//! One parallel loop for all types. Rayon's iterators are compiled anew, to some 20 kB, for each.

use std::sync::Mutex;

use rayon::iter::{ParallelBridge, ParallelIterator};

/// The results, in order. Threads also take the items in that order, one at a time.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let slots = Vec::from_iter(items.into_iter().map(|item| Mutex::new((Some(item), None))));
    for_each_below(slots.len(), &|at| {
        let (item, result) = &mut *slots[at].lock().expect("only this thread takes it");
        *result = item.take().map(&work);
    });
    slots.into_iter().map(|it| it.into_inner().ok().and_then(|it| it.1).expect("all work is done")).collect()
}

fn for_each_below(count: usize, work: &(dyn Fn(usize) + Sync)) {
    if count == 1 { work(0) } else { (0..count).par_bridge().for_each(work) }
}
