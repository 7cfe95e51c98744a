pub fn transposed(to: &mut [f32], from: &[f32], n: usize) {
    for r in 0..n {
        for c in 0..n {
            to[r * n + c] = from[c * n + r];
        }
    }
}

pub fn pairs(cells: &mut [u32]) {
    for i in 1..cells.len() {
        cells[i] += cells[i - 1];
    }
}

pub fn weekly(days: &[u32; 8]) -> u32 {
    let mut most = 0;
    for day in 1..=7 {
        most |= days[day];
    }
    most
}

pub fn adaptors(a: &mut [f32], b: &[f32], stride: usize) {
    for chunk in a.chunks_mut(8) {
        chunk[0] = 0.0;
    }
    for chunk in a.chunks_exact_mut(2) {
        chunk[0] = chunk[1];
    }
    for (x, window) in a.iter_mut().zip(b.windows(2)) {
        *x = window[0] - window[1];
    }
    for (i, x) in a.iter_mut().enumerate() {
        *x += i as f32;
    }
    for i in (0..a.len()).step_by(stride) {
        a[i] = 1.0;
    }
}

fn total<T: Copy + Into<f64>>(values: &Vec<T>) -> f64 {
    let mut sum = 0.0;
    for i in 0..values.len() {
        sum += values[i].into();
    }
    sum
}

pub fn mean(values: &Vec<f32>) -> f64 {
    total(values) / values.len() as f64
}
