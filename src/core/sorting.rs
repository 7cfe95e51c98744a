//! One stable sort for all types, and lists in groups. The standard library's is compiled anew, to some 9 kB, for each order.

use std::cmp::Ordering;

/// Insertion is quickest, as long as no item moves further than this.
const FEW: usize = 12;

pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sorted = 1;
    while sorted < items.len() {
        let mut place = sorted;
        while place > 0 && compare(&items[place - 1], &items[place]).is_gt() {
            if sorted - place == FEW {
                let swaps = swaps_that_sort(items.len(), &|a, b| compare(&items[a], &items[b]));
                return swaps.into_iter().enumerate().for_each(|(place, other)| items.swap(place, other));
            }
            items.swap(place - 1, place);
            place -= 1;
        }
        sorted += 1;
    }
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

/// The same order as by the key, and quicker for many items.
pub fn sorted_by_ids<T: Copy>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> [u32; 3]) -> Vec<T> {
    let items = Vec::from_iter(items);
    let packed =
        |(item, place): (&T, u128)| key(item).iter().fold(0, |all, &id| (all | u128::from(id)) << 32) | place;
    let numbers = in_order(items.iter().zip(0..).map(packed).collect());
    numbers.iter().map(|&number| items[number as u32 as usize]).collect()
}

fn in_order(mut numbers: Vec<u128>) -> Vec<u128> {
    numbers.sort();
    numbers
}

/// A list for each number from 0, in two allocations.
#[derive(Debug)]
pub struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Groups<T> {
    /// The items of a group keep their order.
    pub fn new(count: usize, numbered: &[(u32, T)]) -> Self {
        // A counting sort: each start begins at its list's end, and moves down as the list is filled.
        let mut starts = vec![0; count + 1];
        numbered.iter().for_each(|it| starts[it.0 as usize] += 1);
        (0..count).for_each(|at| starts[at + 1] += starts[at]);
        let mut items = Vec::from_iter(numbered.iter().map(|it| it.1));
        for &(number, item) in numbered.iter().rev() {
            starts[number as usize] -= 1;
            items[starts[number as usize] as usize] = item;
        }
        Groups { starts, items }
    }

    #[inline]
    pub fn of(&self, number: u32) -> &[T] {
        &self.items[self.starts[number as usize] as usize..self.starts[number as usize + 1] as usize]
    }
}

/// An aggregator: the values of a column, in order, as one list, which may be empty.
pub fn all<'r, T: Copy + Ord + 'r>(rows: impl Iterator<Item = (&'r T,)>) -> impl Iterator<Item = Vec<T>> {
    let mut values = Vec::new();
    for (&value,) in rows {
        values.push(value);
    }
    // An index gives the newest row first.
    values.reverse();
    sort(&mut values);
    std::iter::once(values)
}

pub fn sorted_by_key<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    sort_by_key(&mut items, key);
    items
}

/// The same within a chain of iterators.
pub trait Ordered: Iterator + Sized {
    fn ordered(self) -> std::vec::IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items = Vec::from_iter(self);
        sort(&mut items);
        items.into_iter()
    }

    fn ordered_with(
        self,
        compare: impl Fn(&Self::Item, &Self::Item) -> Ordering,
    ) -> std::vec::IntoIter<Self::Item> {
        let mut items = Vec::from_iter(self);
        sort_by(&mut items, compare);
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
        assert_eq!(sorted, sorted_by_ids(items.clone(), |it| [it.0 / 4, 0, it.0]));
        items.sort_by_key(|it| it.0);
        assert_eq!(sorted, items);
    }
}
