//! One stable sort for all types. The standard library's is compiled anew, to some 9 kB, for each order.

use std::cmp::Ordering;

pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        return;
    }
    let swaps = swaps_that_sort(items.len(), &|a, b| compare(&items[a], &items[b]));
    for (place, other) in swaps.into_iter().enumerate() {
        items.swap(place, other);
    }
}

pub fn sorted_by_key<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    sort_by(&mut items, |a, b| key(a).cmp(&key(b)));
    items
}

/// The same within a chain of iterators.
pub trait Ordered: Iterator + Sized {
    fn ordered(self) -> std::vec::IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items = Vec::from_iter(self);
        sort_by(&mut items, Ord::cmp);
        items.into_iter()
    }

    fn ordered_by<K: Ord>(self, key: impl Fn(&Self::Item) -> K) -> std::vec::IntoIter<Self::Item> {
        sorted_by_key(self, key).into_iter()
    }
}

impl<I: Iterator> Ordered for I {}

/// For each place in turn, where its item is once the places before it are filled.
fn swaps_that_sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..count {
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[test]
fn it_agrees_with_the_standard_sort() {
    for count in 0..100 {
        let mut items = Vec::from_iter((0..count).map(|it| (it * it * count % 13, count - it)));
        let sorted = sorted_by_key(items.clone(), |it| it.0);
        items.sort_by_key(|it| it.0);
        assert_eq!(sorted, items);
    }
}
